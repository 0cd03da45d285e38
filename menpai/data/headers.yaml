# What users call their columns. Each entry is a regular expression for a whole header, in lower
# case, without spaces, marks or a remark in brackets.

# Lists of addresses
address: [
  '(收货人?|收件人?|配送|送货|邮寄|通[讯信]|联系|家庭|客户|用户|安装|上门|原始|完整|现)?(详细|街道)?(地址|住址)(信息|详情)?',
  '(收貨|收件|詳細)地址',
  '(shipping|delivery|mailing|street|full|raw|home|customer)?(address|addr)(es)?',
]
# These count only in a file that is known to be a table.
perhaps_address: ['\w{1,10}(地址|住址)\d?', '\w{0,12}address\d?', '\w{0,4}(地点|位置|所在地)', '收[货件]信息', location, text, 文本]
not_address: ['.*(邮箱|邮件|网|链接|图片|录音|文件|下载|mail|url|web).*', '(.*[^a-z])?(ip|mac).*', '标准地址.*', '其他地址.*']
# Directly before the address, these columns are its beginning.
division: [
  '(收[货件]人?|所在)?(省份?|省市区?县?|城?市|地市|地?区|区?县|县区|街道|乡?镇|乡镇街道|街道乡镇)',
  province, state, city, district, county, town,
]
# Not headers: what a cell with an address holds, for a table whose headers say nothing.
address_cell: ['[省市].{1,10}[区县旗镇乡]', '..[区县市镇乡].{1,12}[路街道巷弄村苑园]', '[路街道巷弄村].{0,8}[\d一二三四五六七八九十][号组弄]']

# Transcripts. Where several columns fit, the earlier entry wins.
id: [
  '(通话|呼叫|会话|对话|录音|通話)(记录)?(id|编号|編號|流水号?|标识|号|序号)',
  '(call|session|conversation|dialog(ue)?|contact|recording)(id|no|number)?', 流水号,
  '(录音|音频)?文件名?称?', '录音名?称?', '(file|audio|wav)(name)?', '(工单|任务|话单)(id|编?号)', '(ticket|task)(id|no)', tid,
]
# Two calls that share an id differ in these.
of_call: ['(主叫|被叫|来电|客户|用户)(号码|电话)', '(通话|呼叫|来电)日期', '(caller|callee|phone)number']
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
