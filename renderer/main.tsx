import { render } from 'preact';
import { App } from './app';
import { confineTextUndo } from './state/keys';
import { followRoutes } from './state/route';
import { followDaemon } from './state/status';
import { keepFocus } from './ui/focus';

followDaemon();
followRoutes();
keepFocus();
confineTextUndo();
render(<App />, document.body);
