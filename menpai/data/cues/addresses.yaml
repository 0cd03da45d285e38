# The words of an address itself.

pause: ['[\s,，.。!！?？、;；:：~～…]']
filler: ['[嗯恩呃额啊哦噢喔哎唉诶呀吧嘛呢啦哈嘞咯呗哟哼嗐]', 那个, 这个, 就是, 然后]

# Names
zone: [
  开发区, '高新(?:技术)?(?:产业)?[东西南北]?区', '[经汽]开区', '园区', 新区, 工业区, '保税[港东西]?区', 综保区, '(?:示范|实验|合作|生态|港务|经济)区', 航空港区,
  管理区, 度假区, 风景区, 名胜区, 新城区, '^(?:高新|经开|<numeral>+团)', <corps_in_full>,
]
# Only a zone ends so. A 园区 or a 新区 may be an estate.
sure_zone: [开发区, '高新(?:技术)?(?:产业)?区', 经开区, '保税港?区', 综保区, '(?:示范|实验|合作|经济)区', 管理区, 旅游度假区, 风景名胜区]
# These are named for the district that they lie in, as zones are.
campus_town: [大学城, 高教园, 职教城]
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
  '^(?:小区|大厦|无门牌号?|随便|同上)$', '^[我俺]?家?楼下[^\d]{0,3}(?:超市|店|驿站)$',
  '^(?:[那这哪][一个条]+|[那这哪]边?|[我你他她俺咱]们?[家的这那]?|[本邻]|隔壁|什么)(?:村子?|小区|[路街镇乡]|大厦|公司|学校|[厂店])$',
]
# With no road, town or branch, such a name fits many places in one district.
chain: [
  '(?:菜鸟|妈妈|快递)?驿站', '(?:丰巢|快递)柜?', '(?:中国)?(?:工商|农业|建设|交通|招商|邮政储蓄|邮储|农商)?银行', '(?:中国)?(?:移动|联通|电信)营业厅', 营业厅,
  '(?:全家|罗森|美宜佳)?便利店', '(?:永辉|联华|世纪联华|华润万家)?超市', '(?:顺丰|圆通|中通|申通|韵达|极兔|京东)(?:快递|速递|速运)?(?:公司|站)', '(?:中石[化油])?加油站',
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

# Spoken numbers
digit: ['[0-9零〇一二两三四五六七八九幺]']
letter_sound: ['[诶欸哎唉必比逼毕币第弟迪滴]', '(?<![一-鿿])[地帝]']

# Spoken names
estate_suffix: [
  '[小社园]区', '[花家佳嘉雅名公庄庭华新丽豪御][园苑庭府邸居寓馆院村城都郡筑]', '[大商][厦楼]', 广场, 中心, 山庄, 人家, 国际, '[工产创]业园', 科技园,
  '[一二三四五]期',
]
name_ending: [<estate_suffix>, '[苑园庭府邸居寓厦城湾郡墅庄里坊岸畔阁轩]', <institution>]
# No name by itself: it ends the one before it.
end_of_a_name: ['<side>[里苑园]', '第<numeral>+大[道街]', 小区, 花园, '(?:新|<numeral>)村']
finished: [<number_suffix>, <division_suffix>, <road_suffix>, <village>, <estate_suffix>, <institution>, '[苑厦邸寓]']
