import 'gpu-occupancy/element';
import './occupancy.css';

export { default } from 'vitepress/theme';
