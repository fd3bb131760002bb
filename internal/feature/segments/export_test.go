package segments

// Removing is for a test whose plugin is built in, and so cannot be removed.
var Removing = removing
