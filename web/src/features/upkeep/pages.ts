export { ActivityPage } from './ActivityPage'
export { StatusPage } from './StatusPage'
export { TaskPage, TasksPage } from './TasksPage'
export { WritesPage } from './WritesPage'
