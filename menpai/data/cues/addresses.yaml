# The words of an address itself.

pause: ['[\s,，.。!！?？、;；:：~～…]']
filler: ['[嗯恩呃额啊哦噢喔哎唉诶呀吧嘛呢啦哈嘞咯呗哟哼嗐]', 那个, 这个, 就是, 然后]
lead_in: ['[好对是在住改成为换到]']
# Around a number, these make it a date, an amount or a code.
quantity_before: [月, 尾号, 单号, 工号, 号码, 验证码, 取件码, 尾款]
quantity_after: ['[上下中]午', 晚上, 早上, '之?[前后](?!面)', '以[前后]', '[元块点天兆斤岁年月]', 分钟, 小时]

# Names
zone: [
  开发区, '高新(?:技术)?(?:产业)?[东西南北]?区', '[经汽]开区', '园区', 新区, 工业区, '保税[港东西]?区', 综保区, '(?:示范|实验|合作|生态|港务|经济)区', 航空港区,
  管理区, 度假区, 风景区, 名胜区, 新城区, '^(?:高新|经开|<numeral>+团)', <corps_in_full>,
]
# Districts' names that zones bear all over the country.
anywhere: ['[城江河湖桥路铁海][东西南北中]', '[滨临沿][海江湖河港]', '[东西南北][湖城山港]', 新城, 新华, 金山, 长江, 朝阳]
corps_name: ['(?:新疆)?(?:生产)?(?:建设)?兵团']
corps: ['<corps_name>?(?:[第农]?<numeral>{1,2}师)?(?:第?<numeral>{1,5}团)?(?<=[师团])']
corps_in_full: [
  '<corps_name>(?:[第农]?<numeral>{1,2}师(?:第?<numeral>{1,5}团)?|第?<numeral>{1,5}团)', '[第农]?<numeral>{1,2}师第?<numeral>{1,5}团',
  '[第农]<numeral>{1,2}师(?![范院大附])', '(?<=[市县])<numeral>{1,5}团(?![结体队镇乡村])',
]
division_suffix: ['[省市区县镇乡办道]', '(?:街?道)?办(?:事处)?', 街道, 市区, 城区, 地区, 县城]
town_suffix: ['街道(?:办(?:事处)?)?', 镇, 乡, 苏木]
road_suffix: ['[东西南北中]?[一二三四五六七八九十]?(?:路(?![北南桥]区)|街(?!道)|大道|大街|巷|弄|胡同)']
road_section: ['(?:[东西南北中]|[东西南北中]?<numeral>+)段']
village: ['(?<![新农])(?<!<numeral>)村', 嘎查, 屯, 寨]
# With no 村 after it, such a name is a village's only in the country.
rural_ending: ['(?<![山农饭酒])庄', '[沟峪洼窑堡营坝垸塆]子?']
# Written or said in the place of a name or a number.
stand_in: [
  '[XxＸ×]{2}', '[*＊?？□]|_{2}', '某', '^[Xx×][路街村号]', '(?<![0-9A-Z-])0+[号栋幢室楼层单组]', '^[几多少]+[号栋幢室楼层单组]',
  '^(?:[那这哪][一个条]+|[那这哪]边?|[我你他她俺咱]们?[家的这那]?|[本邻]|隔壁|什么)(?:村子?|小区|[路街镇乡]|大厦|公司|学校|[厂店])$',
]
broken: ['[\ufffd\ue000-\uf8ff\x01-\x08\x0e-\x1b\x7f-\x9f]', 锟斤拷, 烫烫烫, '[À-ÿ][\x80-ÿ]', '&#?\w{2,6};', '\\u[0-9a-f]{4}']
# Roads and estates that most cities have.
everywhere: [
  '(?:人民|中山|解放|建设|和平|文化|新华|胜利|光明|朝阳|红旗|迎宾|幸福|团结|友谊|青年|劳动|工业|民主|民生|育才|振兴|复兴|前进|东风|文明|健康)',
  '(?:公园|花园|环城|滨江|滨河|滨湖|沿江|站前|车站|学府|学院|科技|创业|世纪|五一|八一|长江|黄河|长征|建国|阳光|锦绣|平安|中心|万达|金色|温馨)',
]
institution: [
  大学, 学院, 学校, '[中小]学', '[一二三四五六七八九十附]中', 校区, 幼儿园, 医院, 保健院, 卫生院, 诊所, 公司, 集团, 厂, 店,
  超市, 银行, 支行, 营业厅, 宾馆, 政府, 局, 法院, 派出所, '村委会?', '居委会?', '研究[所院]', 站, '(?<!公)馆', 网吧,
  '[汽维]修', '药[房行]', '[商车琴]行', 餐厅, '[饭山农]庄', 酒楼, '[市商农林牧]场', 仓库, 工地, 项目部, 基地, 门诊部, 养老院, 敬老院, 事务所,
]
placeholder: [市辖区, '其[它他]区', '省直辖.*', 中国, 'null']
crossing: ['.*(?:交[叉汇界接]?[口处]|路口)']
conjunction: [与, 和, 跟]
# After a name, these make it a landmark and not the destination.
beside: ['[斜正]?对[面过]', '旁边?', 边上, 隔壁, 附近, '正?[前后左右东西南北][面边侧方]', '[往向][东西南北前]']

# How a part of an address ends, by how seldom a person's name does.
numbered_ending: ['[0-9号室栋幢座元层房楼户]']
sure_ending: ['[路街巷弄道苑村镇乡县市区省店厂局司号室栋幢座层厦院校站馆部科处口寓场所组队行]', 中心, 大学, '[中小]学', 单元]
likely_ending: ['[园楼城庭府湾居庄门台吧里]']

# Spoken numbers. 要, 腰, 洞 and 拐 are digits only among other digits.
digit: ['[0-9零〇一二两三四五六七八九幺]']
spoken_number: [
  '(?:[幺腰妖][洞拐]|拐洞|[腰妖]|要(?=[零一二两三四五六七八九幺要腰]{2,3}(?![栋幢号十百千]))|(?<=[，, 路街村])要(?=<digit>{2,3}号))?(?:[两二三四五]个<digit>|<numeral>|[腰妖拐](?!角|弯)|(?<=[零幺腰要])要|(?<=<numeral>)洞(?=<digit>(?!<numeral>|单元|楼|层)))+',
  '[A-Za-z](?![A-Za-z])-?[0-9]*',
]
letter_sound: ['[诶欸哎唉必比逼毕币第弟迪滴]', '(?<![一-鿿])[地帝]']
spoken_letter: ['<letter_sound>(?=[座栋幢])']
spoken_suffix: [
  '号楼(?![下道梯])', '[栋幢座]', '[洞动冻撞壮状](?=<gap>|<numeral>|$)', '[单丹][元员圆园原]', '[楼层](?![道梯盘房])', '号?(?:房间?|室)(?![内外东子])', '[组队社](?!区)', 弄, '门(?=<gap>*<numeral>{3})',
  '号(?!楼(?![下道梯])|门(?![口牌面])|[房室线口箱灯码车座窗转柜])',
]

# Spoken names
estate_suffix: [
  '[小社园]区', '[花家佳嘉雅名公庄庭华新丽豪御][园苑庭府邸居寓馆院村城都郡筑]', '[大商][厦楼]', 广场, 中心, 山庄, 人家, 国际, '[工产创]业园', 科技园,
  '[一二三四五]期',
]
no_start_of_a_name: [<filler>, '[就在是叫]', '[送寄搬]到?', '挨[着到]', 靠近, 过了, '再?[加写补]上']
name_lead_in: [<no_start_of_a_name>, '[我俺]们?', 住, '[发改]到?', 地址, 小区, 名字]
name_ending: [<estate_suffix>, '[苑园庭府邸居寓厦城湾郡墅庄里坊岸畔阁轩]', <institution>]
# The end of a name, with nothing to tell whose.
headless: [
  '[东西南北中]?[一二三四五六七八九十]?(?:路|街|道|大道|大街|巷|胡同)', <estate_suffix>, '[东西南北中]区', '[村镇乡区县苑园]', 街道,
]
finished: [<number_suffix>, <division_suffix>, <road_suffix>, <village>, <estate_suffix>, <institution>, '[苑厦邸寓]']
# No name that the tagger missed is looked for in words that hold one of these.
small_talk: [
  '[我你您他她俺咱吗呢吧啊嗯哦呀了的是不没别很太就都还也要给把让说问看听想请帮谢喂哪啥么怎个些这那]', '写(?!字楼)', <instruction>, <beside>,
  <hand_over>, <restart>, <cancel>, <patience>, <repeat>, <ignorance>, <withdrawal>, '^<agreement>+$',
  '(?:快递|师傅|电话|手机|地址|稍等|麻烦|收到|知道|明天|今天|[上下中]午|晚上|马上|现在|尽快|门口|楼[上下]|家里|单位|临街|本地|农村|乡下|下边|再见)',
]
# Characters far more common in talk than in names. A name alone, with no ending to vouch for it, is
# talk if it has one of the first kind or two of the second.
only_in_talk: ['[的我是了您这不到吗退呢么请要订在就还哦给你那问款已买看帮什们需怎换改吧等说也票价啊他去刚只但费错哪询拒寄催告把昨咱几让否嗯找按该着急或账跟拍歉呀很抱拿啥嘛走稍填些啦慢掉坏送没查]']
often_in_talk: ['[货个单以可能取好收亲申点消系配话边提快现为件回用候想今接售来间处递直谢过修如示显重法题知付员预无核待多打出返面确再烦麻因两选完卡注样作议对更约息签期排次审其应操功午认尽择调差补持质短式己使试况咨户记反又便准未证最降忙从缺续页算及早暂另较充拆位录迟误非此值存决感有会下上发时真气包装]']
reads_as_talk: ['<only_in_talk>', '<often_in_talk>.*<often_in_talk>']
no_name_at_all: ['[号路街楼]?[和跟与]<field_name>', '<field_name>(?:[和跟与]<field_name>)?', '<filler>+', '[一那这哪][家个].*', '第<numeral>+[课页章节步]', '[前后里外][头面边]']
no_name_of_a_road: [
  '[0-9]+路', '.?十.?路', '<number>排', '(?:[上下]班|回家)路', '(?:水泥|柏油|高速|[马土山小大公原半顺迷走修断主辅线网电])路', '.*[那这一哪]条.*', '.*(?:在修|门修|封|堵|挡|[绕问])路',
  '(?:非?机动车|人行|自行车|消防通|.*下水|[便车楼过通管盲跑河走])道',
]
estate_part: ['[东西南北中A-Z一二三四五六七八九十]区', '[一二三四五六1-6]期']
