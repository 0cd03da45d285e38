# The words of a deployment's places file. Each entry is a regular expression for a whole header or
# cell, in lower case, without spaces, marks or a remark in brackets.

headers:
  name: ['(标准|地点|地名|道路或?小区)?(名称|名字)', '(标准)?地名', 地点, '道路或?小区', '(place)?name', place]
  # These name a place and give its kind.
  road: ['(道路|街路|街路巷|街巷)(名称?)?', '路名称?', '(road|street)(name)?']
  poi: ['(小区|楼盘|楼宇|大厦|兴趣点|poi)(名称?)?', '(estate|building|poi)(name)?']
  community: ['(村|行政村|村庄|社区|村社区|社区村|村居)(名称?)?', '(village|community)(name)?']
  kind: ['(地点|地名)?(类型|类别|种类|分类)', kind, type, category, label]
  aliases: ['(别名|别称|俗称|简称|曾用名|旧名|旧称|其他名称)\d?', 'alias(es)?\d?', 'othernames?', aka]
  code: ['(所[属在])?(行政)?区划(代码|编码|码)', '(行政区|区县|地区|区域|街道|乡镇)(代码|编码)', 代码, '(ad|division|district|town)?code']
  seen: ['(出现)?次数', '(times)?seen', count]
  typed: ['坐席录入(次数)?', '(times)?typed']
  # Where an estate stands.
  on_road: ['所[在属临](道?路|街路)(名称?)?', 'on(road|street)']
  number: ['门牌(号码?)?', '(road|street)(no|number)']
  # From the top down.
  province: ['(所[属在])?省(份|级)?(名称?)?', 'province(name)?']
  city: ['(所[属在])?(城?市|地级?市|市级|省市)(名称?)?', 'city(name)?']
  division: ['(所[属在])?((行政)?区划|行政区域?|地区|区域|省市区县?)(名称?)?', 所在地, 'division(name)?', region, area]
  district: ['(所[属在])?(区|县|区县|县区|城区|县市区|区县市|县级)(名称?)?', '(district|county)(name)?']
  town: ['(所[属在])?(街道|乡?镇|镇街|街镇|乡镇街道|街道乡?镇)(名称?)?', '(town(ship)?|subdistrict)(name)?']

kinds:
  road: ['道?路', 街, 大道, 大街, 街巷, 街路巷, 巷, 弄, 胡同, '[主次]干[道路]', 支路, road, street]
  community: ['(行政|自然)?村庄?', 社区, 村居, village, community]
  poi: [
    '(住宅)?小区', '住宅区?', 楼盘, 楼宇, 大厦, 写字楼, 公寓, 别墅, 商场, 商铺, 市场, 园区, 学校, 医院, 单位, 机构, 酒店, '建筑物?',
    兴趣点, poi, estate, building, school, hospital, shop, institution,
  ]
  division: ['(行政)?区划', 行政区, 省, 市, 区, 县, 区县, 乡镇, 镇, division, province, city, district, county, town]

# With no kind, a name's ending gives it, and any other name is a poi.
endings:
  road: ['.+(路|街|(?<!街)道|巷|弄|胡同)(.{1,3}段)?']
  community: ['.+((?<![新\d一二三四五六七八九十])村|社区|嘎查|屯|寨)']

totals: ['[合总小共]计\d*[条个行]?', '(grand|sub)?totals?']
