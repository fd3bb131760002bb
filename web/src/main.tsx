// The fonts are imported here, not from a style sheet, so that the build lists their licences.
import '@fontsource-variable/inter/wght.css'
import '@fontsource-variable/fraunces/opsz.css'
import './ui/base.css'
import { QueryClientProvider } from '@tanstack/react-query'
import { RouterProvider } from '@tanstack/react-router'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { createQueryClient } from './api/queryClient'
import { Confirmations } from './features/signin/Confirmations'
import { createAppRouter } from './router'
import { applyTheme, savedTheme } from './shell/theme'

const container = document.getElementById('root')
if (!container) throw new Error('The page has no root element.')

applyTheme(savedTheme())
const queryClient = createQueryClient()

createRoot(container).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <RouterProvider router={createAppRouter(queryClient)} />
      <Confirmations />
    </QueryClientProvider>
  </StrictMode>,
)
