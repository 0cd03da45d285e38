recipe: default.v1
assistant_id: shop_bot
language: zh

# All that menpai adds to this bot.
importers:
  - name: menpai_components.plugin.AddressPlugin
    slot: address
    on_file: known_address
    fields: {city: delivery_city, district: delivery_district, phone: phone}
    hand_over_intent: ask_human
    forms:
      return_form: {purpose: pick_up}

pipeline:
  - name: JiebaTokenizer
  - name: CountVectorsFeaturizer
    analyzer: char_wb
    max_ngram: 2
  - name: LogisticRegressionClassifier
  - name: RegexEntityExtractor
    use_word_boundaries: false
  - name: FallbackClassifier
    threshold: 0.4

policies:
  - name: RulePolicy
