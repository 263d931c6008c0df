import { render } from 'preact';
import { App } from './app';
import { followRoutes } from './state/route';
import { followDaemon } from './state/status';

followDaemon();
followRoutes();
render(<App />, document.body);
