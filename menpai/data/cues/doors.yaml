# The forms of a door, for speech and writing alike.

# Numbers
numeral: ['[0-9０-９零〇一二两三四五六七八九幺十百千]']
number: ['<numeral>+', '[A-Za-zＡ-Ｚａ-ｚ][0-9]*']
sub_number: ['[附增]<numeral>+(?:-[0-9]+)?号?', '之(?:[二三]?十[一二三四五六七八九]?|[一二三四五六七八九]|[0-9]{1,2}(?![0-9]))号?']
dash: ['[-－—–杠刚]']
side: ['[东西南北中]']
ordinal: ['[甲乙丙丁戊]']
# A word that tells one door from its twin.
qualifier: ['[(（]?(?:<side>[端头]?|<ordinal>|[前后新老])[)）]?']
# A letter that was typed for a digit: 1O0, l00.
mistyped: ['[0-9]O|O[0-9]|^[IL]0']

# Suffixes that settle a number's field. 号, 门 and a bare number depend on what is around them.
houseno_suffix: ['[栋幢座舍斋]', 号楼, '号(?:公寓|宿舍楼?|厂房|车间|仓库?|库房?)']
cellno_suffix: [单元, 梯, 门洞]
floorno_suffix: ['(?<!号)楼', 层]
roomno_suffix: [室, '号?房间?', '[户床]', '号?(?:商?铺|档口?|门面|店面|摊位?)']
village_group_suffix: ['(?:村民|居民)?小?组', '[社委连]', '(?:生产|[大小])?队']
number_suffix: [
  <houseno_suffix>, <cellno_suffix>, <roomno_suffix>, <village_group_suffix>, '号(?:大?院|门|街坊)?', '[楼层弄巷门排]',
]

# Whole forms that settle a field, besides a number with its suffix.
houseno_form: ['(?:<side>|<ordinal>)<numeral>*[栋幢座舍]', '<ordinal><numeral>+号楼']
cellno_form: ['(?:<side>|<ordinal>)<numeral>?(?:单元|梯)', '<ordinal>门']
floorno_form: ['(?:地下|负)<numeral>+[楼层]', '[首顶底夹][层楼]']
roomno_form: ['(?:[东西][南北]|<side>|[左右]手?)边?户', '[中左右]手?门']
village_group_form: ['<hamlet>?第?<numeral>+<village_group_suffix>', '<numeral>+委<numeral>+组']
stair: ['<numeral>{1,2}(?:单元|门(?![口面市诊]))', <cellno_form>]

# What a field's value may be once it is standardised. Any other is kept, and doubted.
code: ['[0-9A-Z]{1,5}(?:-[0-9A-Z]{1,4}){0,3}']
plate: [
  '(?:第|地下|[负附特内新老]|<side>|<ordinal>)?<code>(?:<ordinal>[0-9]*)?<number_suffix>(?:<sub_number>|<ordinal>)?',
  '[0-9A-Z]{1,5}(?:-[0-9A-Z]{1,4}){2,3}',
]
roadno_value: [<plate>, '[0-9]+弄<plate>', '[0-9]+号-[0-9]{1,2}', '[0-9]+(?:<sub_number>|<ordinal>)', '<plate>内<plate>']
subroadno_value: [<roadno_value>]
houseno_value: [
  <plate>, '<plate>(?:[A-Z]|<side>)[座栋幢]', '<building_name>(?:<plate>|[A-Z]?[楼栋幢座排塔阁斋轩馆苑])', '<code>[塔馆教库]',
  '(?:[A-Z0-9]+区)?<code>号?[一-鿿]{0,3}(?:[楼房馆厅棚]|别墅|公寓)', '<building_name><code>公寓',
]
cellno_value: [<plate>, <cellno_form>, '<side>门', '[A-Z][区段]']
floorno_value: ['(?:第|地下|负|[A-Z])?1?[0-9]{1,2}[A-Z]?(?:-[0-9]{1,2})?[楼层]', '[A-Z][楼层]', <floorno_form>, '地下室?']
roomno_value: [
  <plate>, <roomno_form>, '<side>[门屋首]', '[左右]手边?', '加[0-9]+床', '<code><ordinal>',
  '(?:[A-Z0-9]+[区排街]|底商|首层)?<code>号?(?:诊室|窗口|展位|车位|门市部?|铺面|[卡柜棚室号])', 亭子间, 阁楼, '[上下]叠',
]
village_group_value: [<plate>, '[0-9]+区', '(?:[一-鿿]{2,8}|[0-9]+委)(?:<plate>)?']
building_name: ['(?:(?!<numeral>{2})[一-鿿]){1,6}?(?<![0-9])']

# What lies inside a village, and what only ends as if it did.
hamlet: ['[一-鿿]{1,5}?(?:自然村|[屯庄湾塆垸寨沟坪坝坡冲岭岗垌埭墩厝圩营峪洼窑岙塘坑]子?|窝棚|堡子|屋场?)']
named_group: ['[一-鿿]{1,5}?(?:(?:村民)?小?组|[社队])']
no_hamlet: ['[山农饭酒钱茶鱼]庄', '[销用作行版志报]社', '[防警卫工车输程筑]队', '[村居党团工纪]委']
