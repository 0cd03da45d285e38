recipe: default.v1
assistant_id: idle
language: zh

pipeline:
  - name: idle.IdleComponent

policies:
  - name: RulePolicy
