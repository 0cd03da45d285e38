# What people say around an address.

pause: ['[\s,，.。!！?？、;；:：~～…]']
filler: ['[嗯恩呃额啊哦噢喔哎唉诶呀吧嘛呢啦哈嘞咯]', 那个, 这个, 就是, 然后]

# Answers
agreement: [
  '对[的了头滴]?', '是[的啊呀滴]', '(?<!不)是', '没[有]?错', '没[有]?问题了?', 正确, 确认, 确定, '好[的了]?', 可以, 行,
  中, 要得, 对着呢, 嗯嗯, 嗯呐, '不用改了?', '不需要修?改', '就是?这样', '就是这个(?:地址)?', '就是?这[里儿]',
  '[oO][kK]', '[yY]es', 保存,
]
courtesy: ['谢谢[你您]?', 多谢, '麻烦[你您]?了', '辛苦[你您]?了?', 再见, 拜拜, 都, 完全, '这[回次下]', 地址, '[你您]说[的得]', '没有?了']
refusal: ['(?<!对)不[太大全]?对', '(?<!是)不是', '(?<!没)(?<!没有)(?<!不)错了?', '^不(?=<pause>|$)', 不正确, 有误, '(?<![没还])有问题']
repair: [
  '(?<!对)不对', '(?<!是)不是', '(?<!没)错了', '[啊哦噢呃]不', '(?:^|<pause>)不(?=<pause>)', '(?<!不用)改[成为到一]?',
  '换[成到]', 更正, 应该是, '不过是?', 但是,
]
# Straight after a question, 不是 answers it, and denies nothing that follows.
denial_before: ['(?<![是吗吧])不是(?:<filler>|在)*', 不在, '不[送寄]到?']
denial_after: ['(?:是)?(?:不对|错了|是错的)']
# A correction that the engine can't apply. It holds the verdict at `confirm`.
spelling: [
  '(?P<spelt>[一-鿿])[一-鿿]?的(?:那个)?(?P=spelt)', '[字点][旁头底水]', '最后一[位个]', '第[一二三四]位', 中间那个,
  木子李, 弓长张, 立早章, 耳东陈, 口天吴, 古月胡, 双木林,
]
# Talk of a second address.
other_address: [原来, 以前, 原先, 老地址, 旧地址, 老房子, 搬家, '搬[到了]', 寄件, 发件]

# Requests to the bot
withdrawal: ['取消(?:登记)?', '不[寄要办弄填]了']
# Once the address is saved, these two are only a goodbye.
cancel: [<withdrawal>, 算了, 不用了]
hand_over: ['人工(?![湖河岛智])', 真人, 找客服, 转客服]
restart: ['重新[来说报开]', 从头, 重来, '(?:全|都|全都)(?:不对|错了)']
patience: ['等一?[下会等]', 稍等, '我看一?[看下]', '我想一?[想下]', '再说一[遍次]', '重复一?[下遍]', '没听[清懂见到]']

# Questions that an agent asks, and what a caller calls each field.
tag_question: ['[是对][吧吗嘛]', 对不对, 是不是, '吗']
read_back: [<tag_question>, 地址, 核对, 确认, 重复, '登记的', '留的', '[送寄][到至]']
asks_city: ['哪[个一座]*(?:城市|市|省)', '什么(?:城市|市|省)']
asks_district: ['哪[个一]*[区县]', '什么[区县]']
asks_town: ['(?:哪[个一]*|什么)(?:街道|乡镇|镇|乡)']
asks_road: ['哪[条个一]*[路街](?!道)', '什么[路街](?!道)']
asks_roadno: ['(?:多少|几)号(?![楼房])', 门牌]
asks_poi: ['(?:哪[个一]*|什么)小区', '小区[叫名]']
asks_houseno: ['(?:几|哪一?|多少)(?:[栋幢座]|号楼)', '楼[栋号]']
asks_cellno: ['(?:几|哪[个一]*|多少)单元', 单元呢]
asks_floorno: ['(?:几|哪一?|多少)[楼层]', 楼层]
asks_roomno: ['房间?号', '几[室零]', 几号房, '哪一?户', 哪个房间]
names_district: [区县, '(?<!小)(?<!社)区', 县]
names_town: [街道, 乡镇, 镇]
names_road: ['路名?']
names_roadno: ['门牌号?']
names_poi: ['小区名?字?']
names_houseno: ['楼栋号?', 楼号, '栋号?', '幢号?']
names_cellno: ['单元号?']
names_floorno: [楼层]
names_roomno: ['房间?号', 房间]
field_name: [
  <names_district>, <names_town>, <names_road>, <names_roadno>, <names_poi>, <names_houseno>,
  <names_cellno>, <names_floorno>, <names_roomno>, 地址, 城市,
]
