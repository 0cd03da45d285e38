# A call, and what its last result must hold. A key is the result's, or else the address's.
# Turns are the caller's, but for those that start with "agent:" or, with no speaker, "?:".
- [我在长沙岳麓区/嗯枫林三路二百零八号/桂语山居六栋一单元幺五零二, {formatted: 湖南省长沙市岳麓区枫林三路208号桂语山居6栋1单元1502室, code: "430104", status: open, verdict: accept}]
- [六栋一单元幺五零二/桂语山居/在长沙岳麓区, {formatted: 湖南省长沙市岳麓区桂语山居6栋1单元1502室}]
- [杭州/余杭/文一西路/九六九/对, {formatted: 浙江省杭州市余杭区文一西路969号, status: confirmed, question: null}]
- [我在朝阳区/北京的/建国路八十八号, {formatted: 北京市朝阳区建国路88号}]
- [东莞/长安镇/振安路一百二十号/是的, {district: null, town: 长安镇, status: confirmed}]
- [余航区文一西路969号, {district: 余杭区, verdict: confirm}]
- [余航区文一西路969号/对, {verdict: accept, status: open}]
- [南京玄武区/中山路十八号附二号, {roadno: 18号附2号}]
- [北京朝阳区望京西园五杠二杠三零幺, {houseno: 5栋, cellno: 2单元, roomno: 301室}]
- [成都武侯区天府大道北段1700号环球中心/E2栋1208/对, {formatted: 四川省成都市武侯区天府大道北段1700号环球中心E2栋1208室, status: confirmed}]
- [苏州虎丘区/苏州工业园区星湖街328号/对, {formatted: 江苏省苏州市虎丘区苏州工业园区星湖街328号, status: confirmed}]
- [南京鼓楼区阳光小区三栋/房号是八零二, {roomno: 802室}]
- [武汉洪山区珞喻路一零三七号/电话13800001234/对的谢谢, {formatted: 湖北省武汉市洪山区珞喻路1037号, phone: "13800001234", status: confirmed}]

# Corrections
- [南京鼓楼区阳光小区三栋五零二/不是五零二是六零二/没错, {roomno: 602室, status: confirmed}]
- [南京鼓楼区阳光小区三栋五零二/对，不过是五栋, {houseno: 5栋, status: open}]
- [深圳南山区科苑路15号/不对, {road: 科苑路, verdict: confirm, status: open}]
- [深圳南山区科苑路15号/不太对, {verdict: confirm}]
- [深圳南山区科苑路15号/路名不对/科技路/对, {formatted: 广东省深圳市南山区科技路15号, status: confirmed}]
- [深圳南山区科苑路15号/对/不对，是16号, {roadno: 16号, status: open}]
- [长沙岳麓区枫林三路208号/不是长沙，是株洲, {city: 株洲市, district: null}]
- [长沙岳麓区枫林三路208号/不是长沙，是株洲/天元区, {district: 天元区, verdict: confirm}]
- [杭州西湖区翠苑小区5栋301/上海静安区南京西路1266号, {formatted: 上海市静安区南京西路1266号}]
- [西安雁塔区小寨东路91号/重新来, {verdict: none}]

# What is no yes
- [杭州西湖区文三路90号/嗯, {status: open}]
- [杭州西湖区文三路90号/对吗, {status: open}]
- [杭州西湖区文三路90号/是的但是我不确定, {status: open}]
- [杭州西湖区文三路/对, {status: open, verdict: incomplete}]
- [杭州西湖区文三路90号/算了, {status: cancelled}]
- [杭州西湖区/转人工, {status: handed_over, district: 西湖区}]

# With a person as the agent
- ["agent:送到哪里/长沙岳麓区桂语山居一栋302/agent:是七栋吗/一栋", {houseno: 1栋}]
- ["agent:还是长沙市岳麓区枫林三路208号吗", {verdict: confirm}]
- ["agent:还是长沙市岳麓区枫林三路208号吗/对", {verdict: accept, status: confirmed}]
- ["长沙岳麓区桂语山居六栋/agent:几单元/二/agent:房间号呢/三零二", {cellno: 2单元, roomno: 302室}]
- ["?:您在哪里啊嗯那个临沂/?:临沂哪个县沂水，沂水县/?:沂水县是吧马站镇", {formatted: 山东省临沂市沂水县马站镇}]
- ["我想问下发票怎么开/agent:订单尾号是多少/3572", {verdict: none, formatted: null}]
