# Closed lists. What a caller means is the tagger's question, and has no list.

# Which digit is meant. The tagger has found the words, and these read the place off them.
nth_from_the_end: ['倒数第?(?P<n><digit>)']
nth_digit: ['第(?P<n><digit>)']
first_digits: ['[前头首开]']
last_digits: ['[后末尾]']
middle_digit: ['中']
tens_digit: [十位]
hundreds_digit: [百位]

# One of the places on offer.
first_choice: [第一个, '前[面头边]那?[个的]', '[前头]一个', 前者]
second_choice: [第二个]
last_choice: [第三个, '最?后[面头边]?那[个的]', '后[面头边]的', '最?后一个', 后者]

# The names of fields.
names_city: [省份, 城市]
names_district: [区县, '(?<![小社园地])区', 县]
names_town: [街道, 乡镇, 镇]
names_community: ['村名?', 社区]
names_road: ['路名?']
names_roadno: ['门牌号?']
names_poi: ['小区名?[字儿]?']
names_village_group: [组号]
names_houseno: ['楼栋号?', 楼号, '栋号?', '幢号?']
names_cellno: ['单元号?']
names_floorno: [楼层]
names_roomno: ['房间?号', 房间, 室号]
names_name: [姓名, 收件人]
names_phone: ['电话(?:号码)?', '手机号?']
surname_lead_in: ['免贵', 姓]
numbered_group: ['第?<numeral>+[组队社委]?']
# 三期, 2巷, B区: names that are really numbers.
counted: ['第?(?:<numeral>+|[A-Z东西南北中])[期区巷连队排条]']
# A part of an estate or a campus, which goes before the building wherever it was said.
grounds: ['[期区苑园]', 组团]
any_road_ending: ['[路街道巷弄里条排段线坡桥坊堤口村]', 胡同, 高速, '[一二三四五内外]环']
usual_road_ending: [路]
direction: ['[东西南北中左右]']
# What two spellings of one door may differ by.
door_noise: ['(?<=[0-9A-Z])[室房]', 村, 社区, 小区, '\s']
# The first 六 of 六六十三, which is no number.
stutter: ['^([一二三四五六七八九])(?=\1[十百千])', '^十(?=十)']

# What the tagger reads in place of the bot's read-back, and was drilled on.
brief_read_back: ['{place}，对吗？']
brief_change: ['{place}，其他不变，对吗？']
