// Why the server turned a page away, by the `cause` of its error.

export const REFUSALS = {
  missing: "链接里没有令牌",
  expired: "令牌已过期",
  invalid: "令牌无效",
  other_call: "这是另一通电话的令牌",
  role: "这个令牌没有权限",
};
