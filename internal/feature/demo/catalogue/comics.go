package catalogue

import (
	"github.com/alcove-library/alcove/internal/feature/demo/jacket"
	"github.com/alcove-library/alcove/internal/feature/demo/scene"
)

// Comics returns the comic series.
func Comics() []Comic { return []Comic{storyComic(), cometCouriers(), mothAndMarlow()} }

func storyComic() Comic {
	return Comic{
		Work: Work{
			Title: Story, Creator: "Marit Ellery", Year: 2022, Genres: []string{"Drama", "Mystery"}, Rating: "Everyone 10+",
			Art: jacket.Art{Lettering: jacket.Classic},
		},
		Illustrator: "Mio Tachibara", Publisher: "Tern House",
		Cast: []jacket.Character{
			{Name: "Edda", Look: jacket.Bobbed, Skin: 0xf0c6a2, Hair: 0x5a2e22, Coat: 0x2f6f7a},
			{Name: "Crake", Look: jacket.Bearded, Skin: 0xe3b08c, Hair: 0xe8e4da, Coat: 0x23365e},
			{Name: "Pim", Look: jacket.Curly, Skin: 0xa8693f, Hair: 0x221a1c, Coat: 0xe0a030},
		},
		Issues: []Issue{{
			Title: "The Twelfth Light", Scene: view(scene.Sea, scene.Mint, scene.Lighthouse),
			Description: "A clerk from the Board of Lights lands at Sorrel Point with an order in her bag.",
			Script: []string{
				"Sorrel Point. The last light on the coast, and the last on her list.",
				"Pim: You'll be from the Board, miss. Nobody else wears shoes like that.",
				"Edda: When is the evening boat?",
				"Pim: I'm the evening boat. It's when I've had my tea.",
				"No ship had used the channel for nine years.",
				"Edda: Mr Crake? I have come about the oil.",
				"Crake: Then you've come a long way about very little.",
				"Edda: Four hundred gallons a year. A lamp of this size burns two.",
				"Crake: It's a damp climate.",
				"She measured the tank. She measured the wick. It all agreed.",
				"Edda: Pim, go without me. I shall be staying the night.",
				"She had never missed a boat before.",
			},
		}, {
			Title: "The Landward Window", Scene: view(scene.Marsh, scene.Moonlit, scene.Lighthouse),
			Description: "At two in the morning, Edda hears the keeper on the stairs.",
			Script: []string{
				"Two in the morning. Low water.",
				"Edda: That is a second lamp, Mr Crake.",
				"Crake: So it is.",
				"Edda: It is pointing at the land.",
				"Behind the tower lay four miles of marsh.",
				"Crake: There's a path under that. One yard wide.",
				"Edda: It isn't on any chart.",
				"Crake: Keep my lamp ahead of you and you're on it. Lose it and you're not.",
				"Edda: And who would be fool enough to try?",
				"Far out among the reeds, a spark was moving.",
				"Crake: That's the midwife. Hold this, and hold it steady.",
				"She held it for an hour and ten minutes.",
			},
		}, {
			Title: "The Green Ledger", Scene: view(scene.Marsh, scene.Dawn, scene.Heron),
			Description: "The keeper has written down everyone who ever crossed.",
			Script: []string{
				"Morning. The marsh pretended that nothing had happened.",
				"Pim: He's shown you the green book, then?",
				"Edda: Eleven thousand crossings. He has even ruled the margins.",
				"Pim: I'm in it sixty times. Once with a pig.",
				"She read backwards, as auditors do.",
				"Edda: November, thirty-one years ago. One woman, one infant. Outward.",
				"Crake: There was fog. I'd no second lamp then, only a lantern and my arm.",
				"Edda: You've written the infant's name.",
				"Crake: I chose it. I thought I might be let to write it down.",
				"The heron did not move. Neither did she.",
				"Edda: My mother told me we had no family.",
				"Crake: She'd cause to. Will you take some tea?",
			},
		}, {
			Title: "Navigable Water", Scene: view(scene.Swell, scene.Gale, scene.Lighthouse),
			Description: "The inspector is coming, and so is the highest tide of the year.",
			Script: []string{
				"The equinox. Wind south-west, and rising.",
				"Pim: The Commissioner wouldn't wait for the boat! She's walking!",
				"Crake: On this tide? And me with my wrist broke.",
				"Edda: Show me how to trim it. Quickly, Grandfather.",
				"The sea came over the marsh like a hand across a table.",
				"Pim: I'll take the punt. Just keep that light on the path!",
				"Edda: Left a little. There. I see her!",
				"Crake: Steady now. Let her come to you.",
				"Pim: Got her! And most of her hat!",
				"The report ran to a single line.",
				"Edda: Having been crossed by the Commissioner in a boat, the marsh is navigable water.",
				"And navigable water must be lit.",
			},
		}},
	}
}

func cometCouriers() Comic {
	return Comic{
		Work: Work{
			Title: "Comet Couriers", Creator: "Anselm Okonkwo-Reyes", Year: 2023, Genres: []string{"Science Fiction", "Humour"}, Rating: "Everyone",
			Art: jacket.Art{Lettering: jacket.Block},
		},
		Illustrator: "Juno Castellane", Publisher: "Apogee Comics",
		Cast: []jacket.Character{
			{Name: "Vega", Look: jacket.Curly, Skin: 0x8a5433, Hair: 0x3a1f5c, Coat: 0xe2523a},
			{Name: "Bolt", Look: jacket.Robot, Skin: 0xc9d4dc, Hair: 0xf2b53c, Coat: 0x3a6ea8},
		},
		Issues: []Issue{{
			Title: "Sign Here", Scene: view(scene.Space, scene.Neon, scene.Rocket),
			Description: "A pilot and her robot have one parcel, and an address that is only an orbit.",
			Script: []string{
				"The outer moons. Tuesday.",
				"Vega: Read me the address again.",
				`Bolt: "The small grey one. You can't miss it."`,
				"Vega: There are eighty-two small grey ones.",
				"They began with the nearest.",
				"Bolt: Nobody home. I have left a card.",
				"Vega: That's forty cards. What's in this thing, anyway?",
				`Bolt: It is marked "House Number, Large, Luminous."`,
				"Vega: Of course it is.",
				"On the eighty-second moon, someone was waving.",
				"Bolt: She asks if we could come back tomorrow. She has no pen.",
				"Comet Couriers. We get there eventually.",
			},
		}, {
			Title: "This Way Up", Scene: view(scene.Mesas, scene.Ember, scene.Rocket),
			Description: "Nobody can say which way is up, and the parcel is very particular.",
			Script: []string{
				"The red deserts of Tharn.",
				`Bolt: The label says "This way up."`,
				"Vega: So keep it that way up.",
				"Bolt: In orbit there was no up. I have been worrying for six days.",
				"The crate had begun to hum.",
				"Vega: Was it humming when we loaded it?",
				"Bolt: It was not. It was also on the floor.",
				"Vega: Bolt, what did the customer order?",
				"Bolt: One spare gravity, for a guest room.",
				"The crate fell, gently, into the sky.",
				"Vega: Get the long ladder.",
				"Delivered only slightly above the address.",
			},
		}, {
			Title: "Return to Sender", Scene: view(scene.Space, scene.Mint, scene.Observatory),
			Description: "A letter has been in the post for longer than there has been a post.",
			Script: []string{
				"The Dead Letter Office, at the edge of the system.",
				"Vega: How long has this one been waiting?",
				"Bolt: Four billion years. It was behind a radiator.",
				"Vega: Who's it for?",
				`The envelope said only "The Occupier."`,
				"Bolt: Technically, that is everyone.",
				"Vega: Then technically I can open it.",
				"Bolt: Well? Is it the secret of the universe?",
				`Vega: It says, "Left you some planets. Please water the third."`,
				"They looked for a while at a small blue dot.",
				"Bolt: Somebody seems to have overdone it.",
				"Marked as delivered.",
			},
		}, {
			Title: "Fragile", Scene: view(scene.City, scene.Aurora, scene.Whale),
			Description: "The heaviest delivery of the year insists on making its own way.",
			Script: []string{
				"Port Halo, an hour before dawn.",
				"Bolt: The parcel has got out.",
				"Vega: How does a ninety-ton parcel get out?",
				"Bolt: Gracefully.",
				"It was last seen heading for the financial district.",
				"Vega: Can you talk to it?",
				"Bolt: I know only one song in Whale, and it is about invoices.",
				"Vega: Sing it anyway.",
				"Bolt: Oooooo. Thirty daaaays.",
				"Slowly, and with great pity, the whale turned round.",
				"Vega: It's following us. Don't stop.",
				"Signed for with a splash.",
			},
		}},
	}
}

func mothAndMarlow() Comic {
	return Comic{
		Work: Work{
			Title: "Moth & Marlow", Creator: "Corvin Ashgrove", Year: 2020, Genres: []string{"Mystery", "Crime"}, Rating: "Teen",
			Art: jacket.Art{Lettering: jacket.Modern},
		},
		Illustrator: "Juno Castellane", Publisher: "Blackcap Crime",
		Cast: []jacket.Character{
			{Name: "Moth", Look: jacket.Hatted, Skin: 0xf2cdb0, Hair: 0xb8402a, Coat: 0x4a4458},
			{Name: "Marlow", Look: jacket.Bearded, Skin: 0x96603e, Hair: 0x3a3436, Coat: 0x7a5a34},
		},
		Issues: []Issue{{
			Title: "The Stolen Hour", Scene: view(scene.City, scene.Crimson, nil),
			Description: "Every clock in the city is an hour slow, and one man has a perfect alibi.",
			Script: []string{
				"The city woke late, and all at once.",
				"Marlow: Nine thousand clocks, every one an hour slow.",
				"Moth: Who gains from an hour that never happened?",
				"Marlow: I did. I had a second breakfast.",
				"At the bank, the time lock had opened to an empty street.",
				"Moth: The clock-winder says he was home by midnight.",
				"Marlow: His landlady heard it strike. So did the whole road.",
				"Moth: And who told it when to strike?",
				"Marlow: Ah.",
				"They found him at the station, with two heavy bags.",
				"Moth: He's missed his train. It left on time.",
				"The railway had always wound its own.",
			},
		}, {
			Title: "Last Stop", Scene: view(scene.Mountains, scene.Twilight, scene.Train),
			Description: "A passenger boards the night train every week, and never gets off.",
			Script: []string{
				"The 11.40 to Varnow. No stops.",
				"Marlow: Every Friday a man in grey gets on. He never gets off.",
				"Moth: And the guard has searched the train?",
				"Marlow: End to end. Very keen fellow.",
				"The viaduct. Two hundred feet of nothing on either side.",
				"Moth: How many staff board at the city?",
				"Marlow: Driver and fireman.",
				"Moth: And how many go home at Varnow?",
				"Marlow: Driver, fireman and... the guard.",
				"The grey coat was folded neatly under the flags.",
				"Moth: The line hasn't employed a guard for years. He just misses it.",
				"They showed him their tickets, and said nothing.",
			},
		}, {
			Title: "Low Tide Alibi", Scene: view(scene.Harbour, scene.Ember, scene.Sailboat),
			Description: "A yacht comes home with the table laid and nobody aboard.",
			Script: []string{
				"She drifted in at sunset with the soup still warm.",
				"Marlow: No crew, no owner, and no dinghy missing.",
				"Moth: How deep is it out on the bar?",
				"Marlow: At noon today? About up to the knee.",
				"The owner had been very well insured.",
				"Moth: His widow bought boot polish this afternoon.",
				"Marlow: Grief takes people in different ways.",
				"Moth: She also bought two chops.",
				"Marlow: I'll fetch my hat.",
				"There was sand on the attic stairs.",
				"Moth: Good evening, sir. We're sorry for your loss.",
				"He came quietly, in his socks.",
			},
		}, {
			Title: "The House in the Pines", Scene: view(scene.Forest, scene.Moonlit, scene.Cabin),
			Description: "The partners take a holiday. It lasts until supper.",
			Script: []string{
				"A week in the country. Doctor's orders.",
				"Marlow: No cases. No clues. You promised.",
				"Moth: I only said that the woodpile is shorter than it was.",
				"Marlow: That is what woodpiles do.",
				"In the night, the gate clicked twice.",
				"Moth: Size ten boots. Heavier going out than coming in.",
				"Marlow: I'm asleep.",
				"Moth: They lead to the old lady's across the lake. Her chimney's smoking at last.",
				"Marlow: Is it? That's nice.",
				"A pair of size ten boots stood drying by the stove.",
				"Moth: I'm afraid this one has me baffled.",
				"It remains her only unsolved case.",
			},
		}},
	}
}
