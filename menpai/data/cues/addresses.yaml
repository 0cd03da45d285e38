# The words of an address itself.

# Numbers
numeral: ['[0-9０-９零〇一二两三四五六七八九幺十百千]']
number: ['<numeral>+', '[A-Za-zＡ-Ｚａ-ｚ][0-9]*']
lead_in: ['[好对是在住改成为换到]']
sub_number: ['附<numeral>+号?', '之(?:[一二三四五六七八九十]|[0-9]{1,2}(?![0-9]))号?']
dash: ['[-－—–杠刚]']
houseno_suffix: ['[栋幢座]', 号楼]
cellno_suffix: [单元]
floorno_suffix: ['(?<!号)楼', 层]
roomno_suffix: [室, '号?房间?']
village_group_suffix: ['[组队社]']
# A number as it is written once standardised. Any other is kept, and doubted.
well_formed: [
  '(?:第|地下|[负甲乙丙丁附东西南北中])?[0-9A-Z]{1,5}(?:-[0-9A-Z]{1,4}){0,2}<number_suffix><sub_number>?',
  '[东西南北中][楼座栋]',
]
number_suffix: [<houseno_suffix>, <roomno_suffix>, 单元, '号[院门铺]?', '[楼层组队社弄巷门排户]']
# Around a number, these make it a date, an amount or a code.
quantity_before: [月, 尾号, 单号, 工号, 号码, 验证码, 取件码, 尾款]
quantity_after: ['[上下中]午', 晚上, 早上, '之?[前后](?!面)', '以[前后]', '[元块点天兆斤岁年月]', 分钟, 小时]

# Names
zone: [开发区, '高新(?:技术)?(?:产业)?区', 经开区, 园区, 新区, 工业区, 保税区, 示范区, 管理区, 度假区, 风景区, 名胜区, 新城区]
division_suffix: ['[省市区县镇乡办道]', '街道办?', 办事处, 市区, 城区, 地区, 县城]
town_suffix: ['街道办?', 镇, 乡, 苏木]
road_suffix: ['[东西南北中]?[一二三四五六七八九十]?(?:路(?![北南桥]区)|街(?!道)|大道|大街|巷|弄|胡同)']
road_section: ['(?:[东西南北中]|[东西南北中]?<numeral>+)段']
village: ['(?<![新农])(?<!<numeral>)村', 嘎查, 屯, 寨]
institution: [
  大学, 学院, 学校, '[中小]学', '[一二三四五六七八九十附]中', 校区, 幼儿园, 医院, 保健院, 卫生院, 诊所, 公司, 集团, 厂, 店,
  超市, 银行, 支行, 营业厅, 宾馆, 政府, 局, 法院, 派出所, '村委会?', '居委会?', '研究[所院]', 站, '(?<!公)馆', 网吧,
]
placeholder: [市辖区, '其[它他]区', '省直辖.*', 中国, 'null']
crossing: ['.*(?:交[叉汇界接]?[口处]|路口)']
conjunction: [与, 和, 跟]
# After a name, these make it a landmark and not the destination.
beside: ['[斜正]?对[面过]', '旁边?', 隔壁, 附近, '[前后左右东西南北][面边侧]', '[往向][东西南北前]']

# How a part of an address ends, by how seldom a person's name does.
numbered_ending: ['[0-9号室栋幢座元层房楼户]']
sure_ending: ['[路街巷弄道苑村镇乡县市区省店厂局司号室栋幢座层厦院校站馆部科处口寓场所组队行]', 中心, 大学, '[中小]学', 单元]
likely_ending: ['[园楼城庭府湾居庄门台吧里]']
