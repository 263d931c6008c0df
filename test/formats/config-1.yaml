version: 1
library: ~/.skillkeep/skills
mode: auto
onDrift: ask
notifications: true
harnesses:
  claude-code: true
  codex: false
  continue: { mode: mirror, skip: [draft] }
  work-claude: { like: claude-code, root: ~/work-claude/skills, enabled: false }
  my-agent: { root: ~/my-agent/skills, sets: [writing], also: [draft] }
sets:
  writing: [letters]
  spare: { skills: [draft], enabled: false }
projects:
  - ~/src/shop
  - { path: ~/src/blog, skills: [notes], sets: [writing], share: false, exclude: true }
checkUpdates: false
