// Loaded into the app before its own code. Logs the size of every message that the window is sent.
const { app, ipcMain } = require('electron');
const fs = require('node:fs');
const v8 = require('node:v8');

const logged = (message) => (fs.appendFileSync(process.env.BYTES_LOG, `${v8.serialize(message).length}\n`), message);

const handle = ipcMain.handle.bind(ipcMain);
ipcMain.handle = (channel, answer) => handle(channel, async (...args) => logged(await answer(...args)));
app.on('web-contents-created', (_, contents) => {
  const send = contents.send.bind(contents);
  contents.send = (...args) => send(...logged(args));
});
