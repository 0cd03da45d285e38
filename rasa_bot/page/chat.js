const FIELDS = {
  province: "省", city: "市", district: "区县", devzone: "开发区", town: "街道乡镇",
  community: "社区或村", village_group: "村组", road: "路", roadno: "门牌号", subroad: "支路",
  subroadno: "支路门牌", intersection: "路口", poi: "小区或单位", subpoi: "分区或部门",
  houseno: "楼栋", cellno: "单元", floorno: "楼层", roomno: "房间",
};
const STANDINGS = {
  none: "还没有地址", incomplete: "还不完整", confirm: "有待核实", accept: "等您确认",
  confirmed: "已保存", cancelled: "已取消", handed_over: "已转人工",
};
const FAULTS = {
  refused: "这句话太长、含有无法保存的字符，或者通话已经太长，没有记下。",
  unavailable: "暂时无法保存，这句话没有记下，请再发一次。",
};
const GREETING = "您好，请问您的地址是哪里？";
const RECONNECT_MS = 1000;

const byId = (id) => document.getElementById(id);
const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");

// The call's id stays in the address bar, so a reload goes on with the same call.
const callId = new URLSearchParams(location.search).get("call") || `demo-${newId()}`;
history.replaceState(null, "", `?${new URLSearchParams({ call: callId })}`);

// Turns that have no answer yet, by id. Sending one again is safe: it is applied once.
const waiting = new Map();
let socket;
let result = null;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function notify(text) {
  byId("notice").textContent = text;
  byId("notice").hidden = !text;
}

function showLog() {
  const log = byId("log");
  const lines = [
    { speaker: "agent", text: GREETING },
    ...(result?.turns ?? []),
    ...[...waiting.values()].map((text) => ({ speaker: "caller waiting", text })),
  ];
  // Lines that are already there stay, so that a screen reader reads only the new ones.
  lines.forEach(({ speaker, text }, index) => {
    const line = log.children[index] ?? log.appendChild(element("p", text));
    if (line.textContent !== text) line.textContent = text;
    line.className = speaker ?? "caller";
  });
  while (log.children.length > lines.length) log.lastChild.remove();
  log.scrollTop = log.scrollHeight;
}

function showAddress() {
  const standing = result.status === "open" ? result.verdict : result.status;
  Object.assign(byId("standing"), { textContent: STANDINGS[standing], className: standing });
  byId("formatted").textContent = result.formatted ?? "";
  const rows = Object.entries(FIELDS).map(([key, name]) => [name, result.address[key]]);
  rows.push(["区划代码", result.code], ["电话", result.phone], ["备注", result.note]);
  byId("fields").replaceChildren(
    ...rows.flatMap(([name, value]) => (value ? [element("dt", name), element("dd", value)] : [])),
  );
}

function send(id) {
  if (socket.readyState === WebSocket.OPEN) {
    socket.send(JSON.stringify({ type: "turn", id, text: waiting.get(id) }));
  }
}

function receive(frame) {
  if (frame.code === "refused" && !result && frame.id === null) {
    socket.onclose = null;
    notify("网址里的通话编号无效，请点“新的通话”。");
  } else if (frame.type === "error") {
    notify(FAULTS[frame.code] ?? "出错了，这句话没有记下，请再发一次。");
    byId("text").value ||= waiting.get(frame.id) ?? "";
  } else {
    notify("");
    result = frame.result;
    showAddress();
  }
  waiting.delete(frame.id);
  showLog();
}

function connect() {
  const url = new URL(`webhooks/address/chat/${encodeURIComponent(callId)}`, location.href);
  url.protocol = url.protocol.replace("http", "ws");
  socket = new WebSocket(url);
  socket.onopen = () => waiting.forEach((_, id) => send(id));
  socket.onmessage = (event) => receive(JSON.parse(event.data));
  socket.onclose = () => {
    notify("连接已断开，正在重连。您可以继续输入，连上后会自动发送。");
    setTimeout(connect, RECONNECT_MS);
  };
}

byId("form").onsubmit = (event) => {
  event.preventDefault();
  const text = byId("text").value.trim();
  if (!text) return;
  // Past the server's limit on a frame, the socket would close at every resend.
  if (text.length > 10000) return notify(FAULTS.refused);
  const id = newId();
  waiting.set(id, text.toWellFormed?.() ?? text);
  byId("text").value = "";
  send(id);
  showLog();
};

connect();
