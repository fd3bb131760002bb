package view

// Attend counts the test as someone who is waiting for a picture, until it calls done.
func (p *Pictures) Attend() (done func()) { return p.attend() }
