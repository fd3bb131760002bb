package names_test

import (
	"strings"
	"testing"

	"github.com/alcove-library/alcove/internal/feature/companion/names"
	"github.com/alcove-library/alcove/internal/platform/testenv"
)

// invented is a cast with every way of being mistaken.
func invented() (cast []names.Bearer) {
	for label := range strings.SplitSeq("Edda Marrack|Marrack|Josiah Crake|Lowen Crake|Will Sedge|May Brack|Pim Tolliver|Pim’s sister|Mrs Tolliver|"+
		"Don Quill|The Doctor|Anne of Varnow|Zoë O’Dowd|Reed Ash|ミナ・サトウ|Зоя Белова", "|") {
		cast = append(cast, names.Bearer{Label: label, Person: true})
	}
	cast[2].Aliases = []string{"Old Wick", "Joss Crake"}
	return append(cast, names.Bearer{Label: "The Sallows"}, names.Bearer{Label: "The green ledger"}, names.Bearer{Label: "Sorrel Point"},
		names.Bearer{Label: "Hollis Crake", Person: true, Guest: true}, names.Bearer{Label: "Tolliver", Person: true, Guest: true})
}

func TestOnlyWhatIsSurelyANameIsFound(t *testing.T) {
	cast := invented()
	for text, want := range map[string]string{
		"I am Edda Marrack.":                      "Edda Marrack",
		"Edda’s bag. C'est le sac d'Edda.":        "Edda Marrack,Edda Marrack",
		"Miss Marrack, Mr. Crake, Tolliver!":      "",
		"Lowen Crake and Josiah.":                 "Lowen Crake,Josiah Crake",
		"Ask Old Wick. Ask Joss Crake.":           "Josiah Crake,Josiah Crake",
		"Will you come? I will.":                  "",
		"Come here, Will.":                        "Will Sedge",
		"WILL YOU COME, JOSIAH?":                  "Josiah Crake",
		"It was in May.":                          "",
		"May Brack is here. Come in, May.":        "May Brack,May Brack",
		"Don't. DON'T!":                           "",
		"Tom Sedge met Edda Brown.":               "",
		"Ask Sedge, or Dr. Sedge.":                "Will Sedge,Will Sedge",
		"Pim’s sister, and Pim, sister.":          "Pim’s sister,Pim Tolliver",
		"Mrs. Tolliver is near her time.":         "Mrs Tolliver",
		"Fetch the doctor. Doctor, help.":         "",
		"That is the Doctor.":                     "The Doctor",
		"From Varnow came Anne.":                  "Anne of Varnow",
		"Zoe O'Dowd":                              "Zoë O’Dowd",
		"Reed grows here. A reed.":                "",
		"ミナさん、来て":                                 "ミナ・サトウ",
		"Где Зоя?":                                "Зоя Белова",
		"The Sallows, a green ledger, the Point.": "The Sallows,The green ledger",
		"Hollis is here. Hollis Crake.":           "Hollis Crake",
		"LOWEN: Hush. [Josiah sighs] (Edda)":      "",
		"LOWEN (on the radio): Hush.":             "",
		"Lowen [softly]: Hush.":                   "",
		"[sighs] Lowen: Hush, Pim.":               "Pim Tolliver",
		">> LOWEN & JOSIAH: Hush.":                "",
		"— Lowen: Hush.":                          "",
		"-Hush. -LOWEN, ON TV: Row.":              "",
		"LOWEN SIGHS":                             "",
		"LOWEN SIGHS\nRow on, Pim.":               "Pim Tolliver",
		"TELL JOSIAH\nTO ROW.":                    "Josiah Crake",
		"* Lowen seufzt *":                        "",
		"D**n it, Pim, d**n it.":                  "Pim Tolliver",
		"ミナ：来て":                                   "",
		"ミナトへ。ルミナの":                               "",
		"Hello, I'm Pim.":                         "Pim Tolliver",
		"I’m Sedge.":                              "Will Sedge",
		"- Edda: Wait.\n- Row, Pim.":              "Pim Tolliver",
	} {
		spoken := names.Spoken(text)
		var found []string
		for _, m := range names.NewFinder(cast, []string{spoken}).Find(spoken) {
			found = append(found, cast[m.Bearer].Label)
		}
		testenv.Equal(t, text, strings.Join(found, ","), want)
	}
}

func TestADescriptionStopsBeforeANameThatHasNotBeenSaid(t *testing.T) {
	secrets := names.NewSecrets(invented(), []string{"Edda", "Pim Tolliver"})
	for description, want := range map[string]string{
		"A clerk. Pim rows her. Lowen’s child. She is lost.": "A clerk. Pim rows her.",
		"A clerk. She lodges with Mr. Crake.":                "A clerk.",
		"Born a Marrack.":                                    "",
		"The clerk, who will keep a green ledger":            "The clerk, who will keep a green ledger",
	} {
		testenv.Equal(t, description, secrets.Censor(description), want)
	}
}

func TestAHeadingLosesTheNamesThatHaveNotBeenSaid(t *testing.T) {
	secrets := names.NewSecrets(invented(), []string{"Edda"})
	testenv.Equal(t, "masked", secrets.Mask("Josiah Crake Meets Edda at Lowen’s Grave"), "… Meets Edda at …’s Grave")
}

func FuzzMentionsStayWithinTheText(f *testing.F) {
	f.Add("Edda Marrack", "d'Artagnan", "EDDA: [a] l'Edda’s d'Artagnan.")
	f.Add("The", "ミナ", "ミナ the \xff'")
	f.Fuzz(func(t *testing.T, label, alias, text string) {
		bearer, spoken := names.Bearer{Label: label, Aliases: []string{alias}, Person: true}, names.Spoken(text)
		for _, m := range names.NewFinder([]names.Bearer{bearer}, []string{spoken}).Find(spoken) {
			if len(spoken) != len(text) || m.Start >= m.End || m.End > len(text) {
				t.Fatalf("%v is not within %q", m, text)
			}
			bearer.FormOf(text[m.Start:m.End])
		}
		if censored := names.NewSecrets([]names.Bearer{bearer}, nil).Censor(text); !strings.Contains(text, censored) {
			t.Fatalf("%q is no part of %q", censored, text)
		}
	})
}
