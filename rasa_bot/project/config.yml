recipe: default.v1
assistant_id: menpai
language: zh

pipeline:
  - name: menpai_components.AddressExtractor

policies:
  - name: RulePolicy
