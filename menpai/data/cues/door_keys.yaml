# What the spellings of one door have in common.

# Suffixes that mean the same in each field. 3号厂房, 3舍 and 3号铺 are other doors than 3栋 and 3室.
plain_houseno: ['[栋幢座]', '号[楼栋幢]', 楼]
plain_cellno: [单元, 梯, 门洞, 门]
plain_floorno: ['[楼层]', 层楼]
plain_roomno: ['号?室', '号?房间?', 户, 号]
plain_village_group: ['(?:村民|居民)?小?组']
plain_roadno: [号]
plain_subroadno: [号]

# What a number in a name counts: 二期 is 2期.
counted: ['[期区号巷条排街路段村弄]']
# What a name has besides its own part.
name_filling: ['<numeral>', '<side>', '[第新老大小横纵支环内外前后]', '[A-Z]']
# Names that the towns of one county repeat, besides those that are <everywhere>.
in_any_town: [
  '(?:府前|政府|镇前|镇中|商业|商贸|农贸|市场|集贸|兴业|富民|利民|为民|惠民|康乐|文昌|永安|永兴|兴隆|兴华|振华|新兴|新建|新民|发展|腾飞|开发|园区)',
  '(?:交通|沿河|沿山|河滨|海滨|环镇|环村|环山|广场|向阳|东升|繁荣|富强|致富|小康|康庄|金源|教育|学校|医院|卫生|邮电|供销|粮站|菜场|国道|省道|县道)',
  '(?:教师|教工|职工|供电|电力|安置|回迁|拆迁|移民|廉租|公租|家属|宿舍|新农|中学|小学)',
  '(?:新村|旧村|步行|河[东西南北]|桥[东西南北头]|大桥|碧桂园|万科|恒大|保利)',
]
# Such a name tells no estate from another.
any_building: [宿舍, '工业[区园]', 厂房, '(?:统建|居民|商住|综合|办公|家属|住宅)楼', '[村居]委', 驿站, 出租, 大酒店]
# Their 街道 were towns until lately, each with streets and estates of its own.
districts_of_towns: ['深圳市(?:宝安|龙岗|龙华|光明|坪山)区', '佛山市(?:顺德|南海)区', '广州市(?:番禺|白云|花都|增城)区']
# A note that tells one door from its twin.
which_door: ['<qualifier>', '[(（]?(?:<side>|[左右前后]手?)(?:[边侧面门院间户楼]|第.+)?[)）]?', '[(（]?(?:对[面门]|隔壁|楼[上下])[)）]?']

# Names of what rents a room, and is no place of its own.
tenant: [公司, 事务所, 工作室]
