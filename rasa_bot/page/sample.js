// An invented call, sent as a streaming recogniser would send it. The engine does all the rest.

const TURNS = [
  ["agent", "您好，请问送到哪里？"],
  ["caller", "嗯我在杭州余航区"],
  ["agent", "是杭州市余杭区吗？"],
  ["caller", "对的"],
  ["agent", "哪条路，多少号？"],
  ["caller", "文一西路九百六十九号，翠竹苑"],
  ["agent", "几栋几单元，房间号是多少？"],
  ["caller", "三栋二单元幺二零二"],
  ["caller", "哦不对，是幺二零幺"],
  ["agent", "好的，留个电话吧"],
  ["caller", "幺三八零零幺三八零零零"],
  ["agent", "跟您核对一下，杭州市余杭区文一西路969号翠竹苑3栋2单元1201室，对吗？"],
  ["caller", "对的"],
];
const STEP_CHARACTERS = 2;
const STEP_MS = 240;
const PAUSE_MS = 700;

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export async function playSample(link) {
  for (const [speaker, text] of TURNS) {
    while (link.state !== "online" || link.waiting.length) await pause(STEP_MS);
    for (let heard = STEP_CHARACTERS; heard < text.length; heard += STEP_CHARACTERS) {
      link.sendOnce({ type: "turn", speaker, text: text.slice(0, heard), final: false });
      await pause(STEP_MS);
    }
    link.send({ type: "turn", speaker, text, final: true });
    await pause(PAUSE_MS);
  }
}
