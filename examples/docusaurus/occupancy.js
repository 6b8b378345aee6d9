import 'gpu-occupancy/element';
import './occupancy.css';
