# The Chinese names in the tables and the page that menpai writes.

columns:
  call_id: 通话ID
  created_at: 记录时间
  updated_at: 更新时间
  status: 状态
  formatted: 标准地址
  verdict: 判定
  question: 待核实
  doubts: 疑点
  missing: 还缺
  code: 区划代码
  name: 姓名
  phone: 电话
  note: 备注
  other_addresses: 其他地址
  error: 错误
  held: 未发原因
  door_key: 门牌键
  ended: 已结束
  confirmer: 确认人

courier: {province: 省, city: 市, district: 区, detail: 详细地址, name: 姓名, phone: 电话, note: 备注}
# Why a row is kept out of a courier's table.
holds:
  confirm: 地址有疑点，需要核实。
  incomplete: 地址不完整。
  none: 没有地址。
  cancelled: 已取消，请勿投递。
  dismissed: 已标为没有地址，请勿投递。
  live: 通话还没有结束，地址可能还会变。
  handed_over: 已转人工，但没有坐席接手。
  wavering: 客户可能要取消或重说地址，还没有答复。
  unanswered: 客户没有向机器人确认这个地址。
  error: 这一行无法读取。

parts:
  province: 省
  city: 市
  district: 区县
  devzone: 开发区
  town: 乡镇街道
  community: 村或社区
  village_group: 村民小组
  road: 道路
  roadno: 门牌号
  subroad: 支路
  subroadno: 支路门牌号
  intersection: 路口
  poi: 小区或地点
  subpoi: 分区或单位
  houseno: 楼栋
  cellno: 单元
  floorno: 楼层
  roomno: 房间
  # Marked in a transcript, but no part of an address.
  person: 单位或人名
  assist: 方位
  distance: 距离

# In the order of the report.
verdicts: {confirm: 需确认, incomplete: 不完整, accept: 可采用, none: 无地址}
statuses: {open: 未确认, confirmed: 已确认, cancelled: 已取消, handed_over: 已转人工, dismissed: 已标为没有地址}
answers: {'yes': 是, 'no': 否}
sources: {said: 原话, inferred: 推断, corrected: 已纠错, renamed: 旧名, edited: 人工修改}
speakers: {agent: 坐席, caller: 客户, bot: 机器人}
