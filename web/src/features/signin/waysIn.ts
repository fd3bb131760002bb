// The rarer ways in load as one piece, on demand.
export { ChoosePasswordPage } from './ChoosePasswordPage'
export { InvitationPage } from './InvitationPage'
export { ResetPasswordPage } from './ResetPasswordPage'
