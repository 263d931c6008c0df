// A small client that finds skills by its own rules, and answers in the manner of the real one that it is named after.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const readline = require('node:readline');

function skillsIn({ roots, links = true, moved = {}, all = false, drops = [], adds = [] }) {
  const found = roots.flatMap((spelled) => {
    const [start, variable] = Object.entries(moved).find(([prefix]) => spelled.startsWith(prefix)) ?? [];
    const given = process.env[variable] ? spelled.replace(start, process.env[variable]) : spelled;
    const root = path.resolve(given.replace(/^~/, os.homedir()));
    return (fs.existsSync(root) ? fs.readdirSync(root, { withFileTypes: true }) : [])
      .filter((entry) => links || !entry.isSymbolicLink())
      .map(({ name }) => ({ name, path: path.join(root, name, 'SKILL.md') }))
      .filter((skill) => fs.existsSync(skill.path) && !drops.includes(skill.name))
      .map((skill) => ({ ...skill, text: fs.readFileSync(skill.path, 'utf8') }))
      .map((skill) => ({ ...skill, description: /^description: (.*)/m.exec(skill.text)[1] }));
  });
  const winners = found.filter((skill) => all || skill === found.find(({ name }) => name === skill.name));
  return [...winners, ...adds.map((name) => ({ name, text: '', description: 'Added.' }))];
}

const manners = {
  cline: (skills) => console.log(JSON.stringify(skills)),
  claude(skills) {
    const commands = skills
      .filter(({ text }) => !text.includes('user-invocable: false'))
      .map(({ name, description }) => ({ name, description: `${description} (user)`, descriptionEnding: ' (user)' }));
    console.log('A banner');
    readline.createInterface({ input: process.stdin }).on('line', () => {
      const response = { response: { commands: [...commands, { name: 'help', builtin: true }] } };
      console.log(JSON.stringify({ type: 'control_response', response }));
    });
  },
  async cn(skills) {
    const { apiBase } = JSON.parse(fs.readFileSync(process.argv[3], 'utf8')).models[0];
    const description = skills.map((skill) => `\nname: ${skill.name}\ndescription: ${skill.description}\n`).join(',');
    for (const body of [{ messages: [] }, { tools: [{ function: { name: 'Skills', description } }] }]) {
      await fetch(apiBase, { method: 'POST', body: JSON.stringify(body) });
    }
  },
};

module.exports = (program, rules) => {
  const record = (entry) => fs.appendFileSync(rules.log, `${JSON.stringify(entry)}\n`);
  record({ pid: process.pid, env: process.env, cwd: process.cwd() });
  if (process.argv[2] === '--version') return console.log(`${program} ${rules.version ?? '1.2.3'} (stand-in)`);
  const fault = rules.faultIn === undefined || rules.faultIn === os.homedir() ? rules.fault : undefined;
  if (fault === 'hang') {
    record({
      pid: spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)'], { stdio: 'inherit' }).pid,
      child: true,
    });
    return process.on('SIGTERM', () => {});
  }
  if (fault === 'crash') return (console.error('Please log in.'), process.exit(3));
  if (fault === 'babble') return console.log('{"skills":"new format"}');
  manners[program](skillsIn(rules));
};
