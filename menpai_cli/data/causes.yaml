# The report's Chinese for the messages that the command prints.
# A key is a telling piece of a message, and the first that fits counts. {} stands for any words,
# which the Chinese takes as {0} and {1}.

unknown: 内容不是 menpai 能读的格式，详细原因见命令的输出。

places:
  ", line {}": " 第 {0} 行"
  ", row {}": " 第 {0} 行"
  ", item {}": " 第 {0} 项"
  ", ticket {}": " 第 {0} 个工单"
  ", sheet {}": " 工作表“{0}”"
  standard input: 标准输入

causes:
  # Remarks on a call that was read. Those that quote a caller come first.
  "these words are left out, since they may not have been said: {}": 这些话可能并没有说过，没有采用：{0}
  the call has no words: 这通电话里没有文字。
  "can't tell which of {} is the agent": 分不清 {0} 中谁是坐席，请用 --agent 指明。
  the date {} is not used: 日期 {0} 没有采用，请把年份写在最前，如 2026-03-01。
  " characters, and lacks {}": 附加信息太长，“{0}”等没有保存。
  "`{}` is not used (": "{0} 的值无法使用，已留在附加信息里。"
  line {} and those below it are left out: 第 {0} 行及以下像是页脚，没有采用。
  so redaction may have removed the address: 转写经过脱敏，地址可能已被删去。
  "{} is taken as another call than {}; if not": "{0} 和 {1} 按两通电话处理；如果是同一通，请改正通话ID。"
  a different call is stored as {}, so this one is {}: 数据库里的 {0} 是另一通电话，所以这一通存为 {1}。
  an agent confirmed it, so its {} later turns: 坐席已经确认，所以后面的 {0} 句话没有采用。
  it was live, or an agent worked on it: 这是实时通话，或者坐席处理过，所以沿用已保存的结果。

  # Files
  No such file or directory: 找不到这个文件。
  Permission denied: 没有读取权限。
  the folder holds no transcripts: 文件夹里没有转写文件。
  menpai does not recognise speech: 这是录音，请先用语音识别转成文字。
  the file is empty: 文件是空的。
  the workbook is empty: 工作簿是空的。
  it holds no calls: 文件里没有通话。
  "`tickets` is empty": 文件里没有通话。
  the limit for a file is {} MB: 文件超过 {0} MB，请拆分。
  it unpacks to over {} MB: 文件解压后超过 {0} MB，请拆分。
  not text in UTF-8: 无法识别文字编码，请另存为 UTF-8。
  it has a password: 文件有密码，请另存一份不带密码的。
  a zip archive, and not a workbook: 这是压缩包，请先解压。
  a web page or XML: 这其实是网页或 XML，请用 Excel 打开，另存为 .xlsx。
  a sheet reaches to: 工作表太大，请删除没有用到的行和列。
  a sheet is damaged: 工作表已损坏，或者太大。
  a damaged workbook: 工作簿已损坏。
  not an Excel workbook: 不是 Excel 工作簿，或者已损坏。
  not a transcript that menpai knows: 看不出这是通话转写。每行请以“客户：”这样的说话人开头；如果是表格，请用 --column text=列名 指明内容列。
  no line of this call begins with a speaker: 这通电话没有一行以说话人开头。
  the cue's times can't be read: 字幕的时间无法读取。

  # Tables
  no header names a column of text: 找不到内容列。请改表头，或者删除、隐藏这个工作表。
  several columns may hold the: 有几列的表头意思相同，请用 --column 指明用哪一列。
  "; choose from": 找不到 --column 指明的列，或者同名的列不止一个。
  nothing says whether a row is a turn or a call: 分不清一行是一句话还是一通电话，请加一列通话ID或说话人。
  it may hold several calls: 表里可能有多通电话，请用 --column id=列名 指明通话ID列。
  Excel has rounded the id: Excel 把通话ID四舍五入了，分不清各通电话。请把这一列设为文本，重新导出。
  Excel has made a date or a time of the cell: Excel 把单元格变成了日期或时间。请把这一列设为文本，重新输入。
  the row has more cells than the header: 这一行的格数比表头多。含有分隔符的格请加引号。
  a quotation mark is not closed: 有引号没有闭合。
  too many quotation marks are not closed: 没有闭合的引号太多，后面的内容没有读取。
  the limit for a row is: 这一行太长。

  # Which rows are one call, and who speaks
  so it may be one call or two: 分不清这是一通电话还是两通，请给每通电话各自的ID。
  other calls stand between the rows of this id: 这个ID的各行之间夹着别的通话，又没有时间或序号。请按通话排序。
  the time starts again within this id: 这个ID里时间重新开始，可能是几通电话。请分开编号，或者按时间排序。
  "--agent names none of its speakers, who are {}": --agent 指明的不是这里的说话人。说话人有：{0}
  different calls are stored as: 这个ID已被数据库里的其他通话占用。
  a different call is stored as: 服务器上这个ID是另一通电话。

  # JSON and recognisers' results
  the JSON array is cut off after item {}: JSON 在第 {0} 项之后中断。
  broken or cut-off JSON: JSON 有错或不完整。
  not one whole JSON object: JSON 有错或不完整。
  not a JSON object: 不是 JSON 对象。
  the limit for one JSON document: JSON 太大。
  the limit for nesting in JSON: JSON 嵌套太深。
  not in a vendor's format that menpai knows: 不是 menpai 认识的转写格式。如果是书面地址，请用 menpai parse --file。
  job is not finished: 转写任务还没有完成，请重新获取结果。
  job failed: 转写任务失败了。
  "status; replay the file at its": 这只是转写任务的状态，请下载其中链接的结果文件。
  task's receipt, and no call: 这只是转写任务的回执，请获取任务的结果。
  "`began_at` must be a date and a time": 通话时间的写法不对，应如 2026-03-01T09:30:00+08:00。
  Object missing required field `{}`: 缺少字段 {0}。

  # Limits
  the call has {} turns, and the limit is {}: 这通电话有 {0} 句话，最多只能有 {1} 句。
  the call is past the limit of {} turns: 这通电话超过了 {0} 句话。
  " has {} characters, and the limit is {}": 有一句话或通话ID长达 {0} 个字，最多只能有 {1} 个。
  which is not a character of text: 含有不是文字的字符。
  half a surrogate pair: 含有不是文字的字符。
  the server refuses it: 服务器拒绝了这通电话，原因见命令的输出。
  menpai failed on this call: menpai 处理这通电话时出错，请向我们反馈。
