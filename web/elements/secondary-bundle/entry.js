// The entry point of the secondary bundle. It has a copy of every module that its views import, so
// only plain data may pass between it and the element.
import * as gpus from '../views/gpus.js';
import * as tiles from '../views/tiles.js';
import { VIEWS_GLOBAL } from './constants.js';

Reflect.set(globalThis, VIEWS_GLOBAL, { tiles, gpus });
