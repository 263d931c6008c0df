import { render } from 'preact';
import { App } from './app';
import { followRoutes } from './state/route';
import { followDaemon } from './state/status';
import { keepFocus } from './ui/focus';

followDaemon();
followRoutes();
keepFocus();
render(<App />, document.body);
