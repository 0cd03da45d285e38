// What the page calls the fields and the tagger's labels.

// In the order that an address is written.
export const FIELDS = {
  province: "省", city: "市", district: "区县", devzone: "开发区", town: "街道/镇",
  community: "社区/村", village_group: "村组", road: "道路", roadno: "门牌号", subroad: "支路",
  subroadno: "支路号", intersection: "路口", poi: "小区", subpoi: "分区", houseno: "楼栋",
  cellno: "单元", floorno: "楼层", roomno: "房间", name: "联系人", phone: "电话", note: "备注",
};
export const LEVELS = ["province", "city", "district", "town"];
export const BESIDE_THE_ADDRESS = ["name", "phone", "note"];

export const LABELS = { ...FIELDS, person: "名称", assist: "方位", distance: "距离" };
const SPEAKERS = { agent: "坐席", caller: "客户" };

export const STANDINGS = {
  none: "○ 还没有地址", incomplete: "◐ 还不完整", confirm: "▲ 需要核实", accept: "● 地址完整",
  confirmed: "✓ 已确认", cancelled: "× 已取消", dismissed: "× 已标为无地址",
};

// A key of STANDINGS: what became of the call, or else its verdict.
export function standingOf({ dismissed, status, verdict }) {
  return dismissed ? "dismissed" : status in STANDINGS ? status : verdict;
}

export function speakerOf(turn) {
  return turn.bot ? "机器人" : (SPEAKERS[turn.speaker] ?? "通话");
}

export function valueOf(result, field) {
  return (BESIDE_THE_ADDRESS.includes(field) ? result[field] : result.address[field]) ?? "";
}
