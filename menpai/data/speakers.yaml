# Who is speaking. Each entry is a regular expression.

# A speaker's label, in lower case and without spaces or marks. It may go on with a name or a
# number, as in 客服小王. An agent's word is tried first, since 客户经理 is no caller.
agent: [坐席, 座席, 客服, 话务员, 話務員, 接线员, 机器人, 機器人, 客户经理, 工作人员, 专员, agent, operator, assistant, bot, robot, ivr]
caller: [客户, 客戶, 用户, 用戶, 顾客, 顧客, '来电[人者]', '來電[人者]', 访客, 市民, 买家, 先生, 女士, caller, customer, client, user]
# What may stand before a number or a letter that says nothing of the role.
numbered: ['说话[人者]', '說話[人者]', '发言[人者]', '發言[人者]', 讲话人, 话者, 角色, 声道, 通道, speaker, spk, channel, ch]
# A whole label for what neither side said.
system: ['系[统統](消息|提示|通知|播报|记录)?', '(语音)?提示音?', 旁白, 备注, 注, 小结, 摘要, 总结, '(公司|页脚|版权|说明).{0,4}', 'sys(tem)?(message)?', note, summary]
nobody: [未知, 无, unknown, none, 'null', nan, na]
# Before a colon, these name a fact and not a speaker.
fact: [
  '.*(地址|住址|电话|手机|号码|姓名|时间|时长|日期|编号|备注|邮编|结果|内容|类型|标题|工号|评价|信息|记录)',
  '.*(address|phone|date|time|note|title)', '收[货件]人', 联系人, 'https?',
]

# What only one side of a call tends to say. Each cue counts once a turn.
agent_says: [
  '[为為]您(服[务務]|安排|登[记記]|查[询詢]|转接)', '[帮幫给給]您', '可以[帮幫]', '工[号號]', '感[谢謝](您的)?[来來致][电電]', '祝您',
  '([这這]里是|我是|我们是).{0,10}(客服|中心|快递|物流|公司|热线|售后)',
  '您(的|家|那边|[现現]在|是在|在哪|住|贵姓|方便|提供|稍等|看|留)', '(麻[烦煩]|[请請])(您|你)?(说|报|提供|讲|留)',
  '(送|寄|装|住)(到|在)?哪', '哪(个|個|条|條|一?栋)(省|城?市|区|區|县|镇|街道|路|小区|位置|地方)?', '(几|幾|多少)(号|號|栋|幢|单元|楼|室)',
  '(地址|位置|门牌号|房间号|房号).{0,3}(呢|是多少|是什么|在哪|说一下)', '核[对對实]', '确认一下', '(对|對|是)(吧|吗|嗎)', '稍等', '还有(什么|其他)',
  '您(?!好)', '^.{1,2}(先生|女士)', '哪[儿里裡]', '(地址|位置)', '登[记記]|[记記](下|好)了|已[经經]?(改|换|安排|提交)|安排',
]
caller_says: [
  '我(家|们家|住|在|要|想|的|买|订|下的|搬)', '[帮幫给給]我', '你[们們]', '^[嗯啊哦，, ]*([对對]|是的|没错|不是|不对)',
  '我(?!们|們|[给給帮幫跟这這再记記看查是])',
]
# An address that is asked about is the agent's read-back, and one that is stated is the caller's.
asking: ['[？?]$', '[吗嗎吧呢][。，]?$']

# Where calls meet in a file. These only part rows, and never decide what a caller means.
opening: [
  '^[喂嗯，, ]*(您好|你好|喂)(?!.{0,8}(还在|久等|听得|听到|能听))', '[为為]您服[务務][，,。]?\s*(请问|請問)', '高[兴興][为為]您服[务務]',
  '有什[么麼](可以|能|需要)[帮幫]', '[欢歡]迎致[电電]',
]
farewell: ['(再[见見]|拜拜|生活愉快)\W{0,3}$']
# No call begins with these.
correction: ['[嗯啊哦噢呃，, ]*(不[对對是]|(我?[说說写])?[错錯]了|改成)']
assent: ['[嗯啊哦噢呃，, ]*(是的|[没沒][错錯]|[对對]+的?(\W|$))']
# A whole turn, without its marks, that is the same in every call.
greeting: ['(喂|哎|诶|嗯|啊|哦|您好|你好|在吗|在的|hello|hi)*']
# Below the last speaker, a line with these is the exporter's.
footer: [
  '(公司|总部|办公|门店|营业厅|服务中心)(地址|电话)\s*[:：]', '^\W*本(公司|次?(通话|记录|录音|文件|文档|报告|对话))', '^\W*以上(内容|记录|为)', '版权|©|copyright',
  '^\W*(导出|打印|制表)', '^\W*((通话|录音)?时长|(结束|挂[机断])时间|满意度|质检\w{0,3})\s*[:：]',
  '(客服|服务|投诉)(热线|电话)\s*[:：]', '^\W*通话(已经?)?结束', '^\W*第\s*\d+\s*页', '^[^我你送寄到在是]{2,20}有限(责任)?公司[\s|，,·:：]',
]
