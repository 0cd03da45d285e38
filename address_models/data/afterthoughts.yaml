# Model-written wording for what a caller adds once the address has been given.
redirects: [
  "改寄到{address}", "改送{address}", "改到{address}吧", "还是送{address}吧", "还是寄到{address}好了",
  "换成{address}", "换到{address}", "送到{address}吧", "那就送{address}", "要不送{address}吧",
  "要不还是来{address}", "干脆寄{address}得了", "麻烦改派到{address}", "帮我转寄{address}",
  "这单转到{address}", "给我改成{address}", "地址改{address}", "地址换一下{address}", "收货地址改为{address}",
  "请改投{address}", "你往{address}送吧", "你们直接来{address}吧", "让师傅去{address}", "叫他上{address}找我",
  "我现在在{address}，送这儿来", "我到{address}了，你来这边", "我搬到{address}了", "我们已经挪到{address}了",
  "家里没人，送{address}", "那边没人收，发{address}", "明天我上班，寄{address}吧",
  "哎呀我忘了今天在{address}", "想了想还是{address}方便", "别送那儿了，{address}", "不去那了去{address}",
  "那个是老房子，现在住{address}", "刚才那个是我妈家，我要的是{address}", "算了，{address}",
  "哦等等，写{address}", "用另一个，{address}", "按{address}发", "以{address}为准", "最后定{address}",
  "{address}，送这个", "{address}，改这里", "{address}吧，那边方便点", "{address}这个才是要送的",
  "{address}，前面那个不用了", "寄单位吧，{address}", "送店里好了{address}", "放我姐那儿吧，她在{address}",
  "直接拉到工地，{address}", "东西改发{address}", "货卸到{address}去", "上门的地方改在{address}",
  "约到{address}吧", "临时有变，{address}", "计划变了，到{address}来", "不好意思得改个地方，{address}",
  "能不能改送到{address}", "可以帮我换到{address}吗", "给整到{address}去呗", "恁送到{address}妥了",
  "改送到{address}哈", "帮我调到{address}好伐", "改寄去{address}啦", "还是走{address}",
  "我看还是发到{address}", "那你送来{address}", "这回先寄{address}", "今天的改成送{address}",
  "我老公说送{address}", "领导让改到{address}", "转送{address}谢谢", "派到{address}就行",
  "麻烦你跑一趟{address}吧我不在家", "重新下到{address}", "寄到{address}吧", "来{address}吧",
  "去{address}好了",
]
other_addresses: [
  "发票寄{address}", "发票另外寄到{address}", "合同寄到{address}，货不变", "账单还是发{address}",
  "纸质回执送{address}", "发票抬头的地址是{address}", "寄件人是{address}的", "东西是从{address}发出来的",
  "卖家在{address}", "退货是寄回{address}吧", "坏的那台我寄去{address}了", "上次是送到{address}的",
  "上回你们送错到{address}去了", "去年我还住{address}呢", "以前那个{address}早不用了",
  "系统里那个{address}是旧的", "可别送到{address}啊", "千万别寄去{address}", "不是{address}那个啊",
  "我身份证上是{address}", "户口在{address}", "公司注册地是{address}", "我妈住{address}，她也想装一个",
  "我同事在{address}，他的昨天就到了", "我朋友家{address}你们送不送", "顺便问下{address}有没有网点",
  "{address}那边包邮吗", "{address}那个店还开着吗", "你们仓库是不是在{address}", "我是在{address}那家店买的",
  "物流显示到{address}了", "快递卡在{address}两天了", "另外一单是{address}的，那单不动",
  "还有一单送{address}，回头再说", "下个月的再送{address}", "下回可能要寄{address}",
  "以后我会搬去{address}，这次不变", "我这会儿在{address}，马上赶回去", "我人还在{address}，家里有人收",
  "白天我在{address}上班，晚上送", "我先去{address}接孩子，半小时到家", "钥匙在{address}我姐那儿，我去拿",
  "房东住{address}", "保单上留的是{address}", "我刚从{address}回来", "{address}是我单位，不用管",
  "{address}那套房租出去了", "{address}那个是别人的单", "老家是{address}的",
  "之前报修的是{address}，已经修好了", "赠品单独发{address}", "票据麻烦寄财务，{address}",
  "旧机我自己送到{address}回收", "你们师傅上午在{address}干活吧", "听说{address}也停水了",
  "隔壁单说的是{address}，别弄混", "取件那头是{address}", "厂家售后在{address}对吧",
  "我弟的那份寄过{address}", "样品上周发的{address}",
]
contacts: [
  "收件人是{name}", "收件人{name}", "收货人写{name}", "我叫{name}", "我是{name}", "名字写{name}",
  "姓名{name}", "写{name}收", "{name}收", "联系人{name}", "联系人是{name}", "到了找{name}", "找{name}就行",
  "留{name}的名字", "名字是{name}", "就写{name}吧", "收件人改成{name}", "签收的是{name}", "让{name}签收",
  "俺叫{name}", "本人{name}", "收的人叫{name}", "给{name}的", "寄给{name}", "对了名字还没说，{name}",
  "哦还有，收货人{name}", "麻烦登记{name}", "报修人{name}", "我姓名是{name}", "接货的是{name}",
]
other_people: [
  "上次是{name}送的", "刚才接电话的是{name}吧", "你是{name}吗", "那个快递员叫{name}", "我要投诉{name}",
  "是{name}介绍我来的", "邻居{name}也订了", "别再派{name}来了", "{name}服务挺好的", "你们经理是不是{name}",
  "{name}你把电视关小点", "{name}，去开下门", "昨天{name}给我打过电话", "卖给我的是{name}",
  "师傅是叫{name}吗",
]
notes: [
  "{note}", "{note}就行", "{note}吧", "备注一下，{note}", "备注{note}", "麻烦备注{note}", "帮我写上{note}",
  "到了{note}", "没人的话{note}", "你跟师傅说{note}", "东西{note}就可以了", "加一句，{note}",
  "哦对了，{note}", "{note}，谢谢", "记得{note}", "最好{note}",
]
drop_offs: [
  "放门口", "放前台", "放门卫", "放保安室", "放快递柜", "放驿站", "放丰巢", "放楼下超市", "放物业",
  "放传达室", "放门口鞋柜上", "搁门口", "放消防箱里", "放水表箱", "挂门把手上", "放小卖部", "放收发室",
  "交给前台", "放一楼大厅", "放外卖架上", "放值班室", "走东门", "从北门进", "走后门", "坐货梯上来",
  "从地库进", "放菜鸟驿站", "放门口地垫上", "搁窗台上", "放村委会",
]
questions: [
  "请问地址", "地址说一下", "送到哪里", "您的收货地址是", "麻烦报一下地址", "您住哪儿", "师傅去哪里",
  "寄到什么地方", "好的，地址是？", "请问您在什么位置",
]
acknowledgements: [
  "好的", "嗯", "好", "记下了", "好的，已经登记", "收到", "行，还有别的吗", "好嘞", "可以的", "好的明天安排",
]
