version: "3.1"

nlu:
  - intent: greet
    examples: |
      - 你好
      - 您好
      - 你好呀
      - 您好在吗
      - 在吗
      - 早上好
      - 下午好
      - 哈喽你好
  - intent: thank
    examples: |
      - 谢谢
      - 谢谢你
      - 谢谢您
      - 多谢
      - 非常感谢
      - 太感谢了
      - 谢谢啦
  - intent: ask_delivery_time
    examples: |
      - 多久能送到
      - 几天能到
      - 什么时候送到
      - 要等多久
      - 送货要几天
      - 一般多久到货
      - 什么时候能收到
      - 发货后多久能到
  - intent: ask_store
    examples: |
      - 你们有门店吗
      - 有没有实体店
      - 你们在[北京](city)有门店吗
      - [上海](city)有实体店吗
      - 门店在哪里
      - 可以到门店自提吗
      - 附近有门店吗
  - intent: ask_human
    examples: |
      - 转人工
      - 我要找人工客服
      - 人工服务
      - 帮我转人工客服
      - 我要投诉
      - 让你们经理来
      - 我要投诉你们
  - intent: track_order
    examples: |
      - 查订单
      - 我要查订单
      - 帮我查一下订单
      - 我的订单到哪了
      - 查一下物流
      - 订单发货了没有
      - 帮我查订单[DD20240001](order_number)
      - 查订单[DD20240002](order_number)
  - intent: change_address
    examples: |
      - 我要改地址
      - 改地址
      - 修改收货地址
      - 帮我改一下地址
      - 我想换个收货地址
      - 地址填错了
      - 我要改地址，改到成都武侯区
      - 收货地址改成南京市鼓楼区中山路
      - 再改一个地址
      - 我要改地址，送到广州天河区
  - intent: return_goods
    examples: |
      - 我要退货
      - 退货
      - 申请退货
      - 我想把东西退了
      - 帮我退货
      - 退货上门取件
      - 我要退货，到成都武侯区上门取件
  - regex: order_number
    examples: |
      - DD\d{8}
  - lookup: city
    examples: |
      - 北京
      - 上海
      - 长沙
