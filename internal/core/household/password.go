package household

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/alcove-library/alcove/internal/platform/problem"
)

const (
	minPasswordLength  = 12
	maxPasswordLength  = 128
	minPasswordVariety = 5
	minPasswordGuesses = 6
	// shortestPattern is how long a run or a repeat must be to be guessed whole.
	shortestPattern = 3
)

// familiar is what common passwords of this length are made of: runs along the
// alphabet and across keyboards, a few words, and years. Any stretch of one,
// forwards or backwards, is tried early.
const familiar = "abcdefghijklmnopqrstuvwxyz 01234567890 !@#$%^&*() qwertyuiop asdfghjkl zxcvbnm qwertzuiop azertyuiop " +
	"1q2w3e4r5t6y7u8i9o0p 1qaz2wsx3edc4rfv5tgb qazwsxedcrfvtgb zaq12wsxcde3 1a2b3c4d5e6f7g 112233445566778899 " +
	"password passw0rd p@ssword p@ssw0rd passphrase administrator changeme letmein welcome iloveyou trustno1 secret " +
	"default master monkey dragon shadow sunshine princess football baseball basketball superman starwars " +
	"whatever computer internet alcove 2020202120222023202420252026202720282029"

// CheckPassword refuses a password that is too short or too easy to guess.
func CheckPassword(password, email, name string) error {
	if length := utf8.RuneCountInString(password); length < minPasswordLength || length > maxPasswordLength {
		return problem.Invalid("A password needs %d to %d characters. A few unrelated words make a good one.",
			minPasswordLength, maxPasswordLength)
	}
	if strings.EqualFold(password, email) || strings.EqualFold(password, name) {
		return problem.Invalid("A password cannot be your name or your email address.")
	}
	distinct := slices.Compact(slices.Sorted(slices.Values([]rune(password))))
	if len(distinct) < minPasswordVariety {
		return problem.Invalid("That password is too easy to guess. Use more different characters.")
	}
	if guesses(strings.ToLower(password), strings.ToLower(email+" "+name)) < minPasswordGuesses {
		return problem.Invalid("That password is too easy to guess. Avoid common words, your name, repeats and runs such as 1234.")
	}
	return nil
}

// guesses counts a password's pieces, where a piece is one character or the
// longest stretch that is familiar, is personal, or repeats what came before.
func guesses(password, personal string) (count int) {
	backwards := []byte(familiar)
	slices.Reverse(backwards)
	known := strings.Fields(familiar + " " + string(backwards) + " " + personal)
	characters := []rune(password)
	for start := 0; start < len(characters); count++ {
		end := start + 1
		for longer := start + shortestPattern; longer <= len(characters); longer++ {
			piece := string(characters[start:longer])
			holds := func(text string) bool { return strings.Contains(text, piece) }
			if !holds(string(characters[:longer-1])) && !slices.ContainsFunc(known, holds) {
				break
			}
			end = longer
		}
		start = end
	}
	return count
}
