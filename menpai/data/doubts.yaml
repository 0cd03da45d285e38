# The sentences of a result's `doubts`.
fields: {
  address: 地址, province: 省份, city: 城市, district: 区县, devzone: 开发区, town: 乡镇街道, community: 村或社区,
  village_group: 村组, road: 路名, roadno: 门牌号, subroad: 支路, subroadno: 支路门牌号, intersection: 路口,
  poi: 小区或大厦, subpoi: 分区或单位, houseno: 楼栋, cellno: 单元, floorno: 楼层, roomno: 房间号, name: 姓名, phone: 电话,
  note: 备注,
}
separator: 、
blank: （空）
much_hearsay: "“{values}”都不是来电人说的，来电人也还没有认可。"
causes:
  denied: 来电人说{field}不是“{value}”，但还没有给出正确的。
  hearsay: "{field}“{value}”不是来电人说的，来电人也还没有认可。"
  rival: "{field}有不同的说法：除了“{value}”，还有“{alternatives}”。"
  conflict: 提到的区划互相对不上，{field}“{value}”可能有误。
  ambiguous: "{field}无法确定，可能是{alternatives}。"
  split: "“{heard}”已经拆分，现在可能是{value}，也可能是{alternatives}。"
  corrected: "“{heard}”查不到，已按读音或字形改为“{value}”。"
  guessed: "{field}“{value}”没有明说，是推测的。"
  unlisted: 这个区县里查不到“{value}”。
  elsewhere: 地名表里的“{value}”在别的区县。
  malformed: "{field}“{value}”的写法不常见，或者不止一个。"
  landmark: "“{value}”可能只是参照物，不是要去的地方。"
  refused: 来电人说地址不对，但还没有说哪里不对。
  disowned: 来电人要换一个地址，但还没有说新的。
  unapplied: 来电人更正了地址，但没能确定改的是哪一处。
  spelling: "“{value}”更常见的写法是“{alternatives}”。"
  switched: 来电人先后说了两个地址，请核对要用的是不是后一个。
  earlier_address: "{field}“{value}”是在来电人换地址之前填的，请核对是否还适用。"
  withdrawn: 之前的确认已被撤回，请重新核对。
  unheard: 来电人有一段话没能转成文字，地址可能在那时改过。
  unsure: "{field}没有把握听对，请再核对一遍。"
  outside: "{field}“{value}”不在服务范围内。"
  placeholder: "{field}“{value}”不是具体的名称或号码。"
  garbled: 地址里有乱码或表情符号，可能缺了字。
  unplaced: 有些文字不确定是不是地址的一部分，请对照原文。
  other_town: "“{value}”在这个区县的另一个乡镇。"
  other_county: 说的是“{alternatives}”，但这个乡镇街道在区划表里属于“{value}”。
  second_thoughts: 原文里有更正、拿不准或不要发货之类的话，请对照原文。
  two_addresses: 这段文字里可能有两个地址。
