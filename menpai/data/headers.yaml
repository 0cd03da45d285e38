# What users call their columns. Each entry is a regular expression for a whole header, in lower
# case, without spaces, marks or a remark in brackets.

# Lists of addresses
address: [
  '(收货人?|收件人?|配送|送货|邮寄|通[讯信]|联系|家庭|客户|用户|安装|上门|原始|完整|现)?(详细|街道)?(地址|住址)(信息|详情)?',
  '(收貨|收件|詳細)地址',
  '(shipping|delivery|mailing|street|full|raw|home|customer)?(address|addr)(es|(line)?1)?', '(收货|详细)?地址行?[1一]',
]
# These count only in a file that is known to be a table. The first kind rivals a sure one.
other_address: ['\w{1,10}(地址|住址)\d?', '\w{0,12}address\d?', '(地址|住址)[新旧]']
perhaps_address: ['\w{0,4}(地点|位置|所在地)', '收[货件]信息', location, text, 文本]
not_address: ['.*(是否|邮箱|邮件|网|链接|图片|录音|文件|下载|mail|url|web).*', '(.*[^a-z])?(ip|mac).*', '标准地址.*', '其他地址.*']
# The parts of an address that have columns of their own, in the order that they are joined.
# `whose` may stand before any. The suffix is for a cell that holds a bare number.
whose: ['(收[货件]人?|所在|所属|客户|用户|配送|送货|shipping|delivery|ship|receiver)?']
parts:
  - {names: ['省份?', '省(级|自治区|直辖市)+', province, state], is_division: true}
  - {names: ['省市区?县?', '省市区街道', '行政区划?', 地区], is_division: true}
  - {names: ['城?市', '地级?市', 市级, city], is_division: true}
  - {names: ['区', '区?县', 县区, 市区, 区县级, district, county], is_division: true}
  - {names: [街道, '乡?镇', 乡镇街道, 街道乡镇, 街镇, 镇街, town], is_division: true}
  - {names: ['行政村|村|社区|村社区|村或社区|村居']}
  - {names: ['道?路', 路名, 街路巷, road, street]}
  - {names: [], is_address: true}
  - {names: ['门牌(号码?)?', '(house|street|door)(no|number)'], suffix: 号, only_after: '[路街道巷弄村里同段组]$'}
  - {names: ['(小区|楼盘|大厦|楼宇)(名称?)?']}
  - {names: ['(详细)?地址(第?[2二]行?|行[2二])', '补充地址|地址补充', '(shipping|delivery|street)?(address|addr)(line)?2', line2]}
  - {names: ['(详细)?地址(第?[3三]行?|行[3三])', '(shipping|delivery|street)?(address|addr)(line)?3', line3]}
  - {names: ['楼栋号?', '[楼栋幢]号', '栋|幢', '楼号门牌号?', 'building(no|number)?'], suffix: 栋}
  - {names: ['单元号?'], suffix: 单元}
  - {names: ['楼?层', floor], suffix: 楼}
  - {names: ['房间号?', '[房室]号', 室, 门牌房号, '(room|apt|apartment|suite)(no|number)?'], suffix: 室}
# A column that is not joined, but has such a name, is pointed out.
like_part: ['.*(省|省份|市|区|县|街道|镇|区域|门牌号?|楼栋|单元|楼层|房间号?|房号|地址\w{1,3})', '.*(province|city|district|street|building|room|unit|suite)(name)?']
# Whom the courier is to find, and any column that holds somebody's phone.
recipient_name: ['(收[货件]人|联系人)(姓名|名称|名字)?', '(客户|用户|收[货件]方?)?姓名', '(recipient|receiver|consignee|contact|customer|shipping)name', 'recipient|receiver|consignee']
recipient_phone: [
  '(收[货件][人方]?|联系人?|客户|用户)?(联系)?(手机|电话|座机|固话)(号码?)?', '(收[货件]人)?联系方式',
  '(recipient|receiver|consignee|contact|customer|shipping)?(mobile|phone|mobilephone|tel|telephone)(number|no)?',
]
any_phone: ['.*(电话|電話|手机|手機|座机|固话|传真|联系方式|主叫|被叫|来电号|phone|mobile).*', '号码|ani|dnis|(contact)?tel(no)?|calle[re](id|no|number)?']
# Our own results follow this column, in a table that we wrote.
ours: [标准地址]

# Not headers: a whole cell that stands for an empty one, and one that does so in an address.
nothing: ['[-—–/\\]*', '\\N', '[(<\[]?(null|none|nil|nan|n/?a|undefined)[)>\]]?', '#N/A', '[(（]?空白?[)）]?', 无, 暂无, 未知]
no_part: ['0+', '其[他它][区县市]?', '暂不选择', '请选择.*', '未(填写?|选择)', 不详, 不限, 全部, 同上, 市辖区, 县, '.*直辖县级.*']
# A cell of a table's row of totals.
total: ['[合总小共]\s*计.{0,20}', '总数.{0,20}', '汇总[:：]?', '共\s*\d+\s*[条行通个].{0,10}', '(grand |sub)?total\b.{0,20}']
# Not headers: what a cell with an address holds, for a table whose headers say nothing.
address_cell: ['[省市].{1,10}[区县旗镇乡]', '..[区县市镇乡].{1,12}[路街道巷弄村苑园]', '[路街道巷弄村].{0,8}[\d一二三四五六七八九十][号组弄]']

# Transcripts. Where several columns fit, the earlier entry wins.
id: [
  '(通话|呼叫|会话|对话|录音|通話)(记录)?(id|编号|編號|流水号?|标识|号|序号)',
  '(call|session|conversation|dialog(ue)?|contact|recording)(id|no|number)?', 流水号,
  '(录音|音频)?文件名?称?', '录音名?称?', '(file|audio|wav)(name)?',
]
# These serve as the id where there is no other.
ticket: ['(工单|任务|话单)(id|编?号)', '(ticket|task)(id|no)', tid]
# Two calls that share an id differ in these.
caller: ['(主叫|来电|呼入|客户|用户|联系)(人|方)?(号码?|电话|手机)(号码?)?', '主叫|号码', '(手机|电话)(号码?)?', '(caller|calling|phone|mobile|tel|telephone)(number|no|id)?', ani]
callee: ['(被叫|外呼)(号码?|电话)?', '(callee|called)(number|no)?', dnis]
date: ['(通话|呼叫|来电|录音|会话)?日期', '(call)?(date|day)']
moment: ['(通话|呼叫|来电|呼入|接通|录音|会话|创建)?(开始)?(时间|日期时间)', '(call|start|begin)?(time|datetime|timestamp)', '(began|started|created)at']
# Who took the call, which the review page counts by. An id is preferred to a name.
agent_id: ['(坐席|座席|客服|话务员|接线员|员工)(工号|编号|账号|号|id)', 工号, '(agent|operator|staff)(id|no|number|code)']
agent_name: ['(接听|接待|受理)?(坐席|座席|客服|话务员|接线员)(人员|姓名|名称|名)?', '(接听|接待|受理)人', '(agent|operator)(name)?']
# In a text, a line that names one of these facts heads a call, and so does such a title.
heading: ['(通话|呼叫|来电|呼入|录音|会话)(开始)?(时间|日期)', '(主叫|被叫|来电|呼入)(号码?|电话)?', 'call(date|time)', '(caller|callee)(number|id)']
title: ['(通话|对话|会话|录音|来电|call|conversation)(记录)?(no)?[a-z]?\d{1,20}', '第[\d一二三四五六七八九十百]{1,6}[通段个](通话|电话|对话|录音)?']
# Whether a recogniser has finished the sentence.
is_final: ['(is)?final', definite]
is_partial: ['(is)?(partial|interim)']
# These may number the rows and not the calls.
perhaps_id: [id, 编号]
speaker: [
  '(说话人?|发言人?|讲话人|对话)?角色(名称|类型)?', '(speaker|participant)?role', '(说话|发言|讲话|說話)[人者方](id|编号)?', '发送[人者方]',
  身份, '话者', 'speaker(id|label|name)?', spk, participant, '声道(id|号)?', '通道', 'channel(id)?',
]
text: [
  '(转写|转录|识别|对话|通话|会话|说话|发言|语音|录音|消息|聊天|文本|asr)+(文本|内容|结果|文字)', '内容|內容', 文本, 文字, '对话', '话术', '句子|语句', '转写|转录', onebest,
  '(对话|通话|聊天)记录', 'transcript(ion)?(text)?', text, content, utterance, sentence, words, message, 'dialog(ue)?',
]
time: [
  '(说话|发言|句子|发送)(开始)?时间', '(开始|起始|開始)(时间|時間|毫秒)?', '(start|begin)(time|ms|offset\w*)?',
  '时间[戳点]?', 'time(stamp)?', '(日期时间|datetime)', offset, bg,
]
order: ['(句子|对话|语句)(序号|顺序)', '轮次', '序号|序號', 顺序, 行号, 'turn(id|no|index)?', 'seq(uence)?(no)?', order, index, 'no']
