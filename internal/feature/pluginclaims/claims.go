// Package pluginclaims takes in what plugins say of titles. What one is sure of joins the cascade as a provider's word does,
// the rest waits for a curator, and nothing passes a lock.
package pluginclaims

import (
	"cmp"
	"context"
	"slices"

	"github.com/alcove-library/alcove/internal/core/catalog"
	"github.com/alcove-library/alcove/internal/core/metadata"
	"github.com/alcove-library/alcove/internal/core/plugin"
	"github.com/alcove-library/alcove/internal/format/field"
	"github.com/alcove-library/alcove/internal/platform/db"
	"github.com/alcove-library/alcove/internal/platform/jobs"
	"github.com/alcove-library/alcove/internal/platform/problem"
	"github.com/alcove-library/alcove/internal/provider"
	"github.com/alcove-library/alcove/sdk"
)

// surest keeps a plugin below metadata.Chosen, which would pass for a match that a person had picked.
const surest = 0.98

// Claims is the service, and its review.
type Claims struct {
	Store    *db.Store
	Resolver *metadata.Resolver
	Queue    *jobs.Queue
	// Clean returns a field's label and its values as the editor would store them, or says what is wrong.
	Clean func(catalog.Type, metadata.Field, []string) (string, []string, error)
	// Edited queues what follows when a title may have become another.
	Edited func(context.Context, *db.Tx) error
}

// Register has a Host answer claims, and the queue take back those of a removed plugin.
func (s *Claims) Register(h *plugin.Host) {
	plugin.Handle(h, "metadata.claim", sdk.MetadataClaims, s.claim)
	h.Register(plugin.Service{Changed: dropOutOfReach, Removing: s.removing})
	jobs.Handle(s.Queue, s.finishTakingBack)
}

func (s *Claims) claim(ctx context.Context, c *plugin.Call, in sdk.ClaimRequest) (reply sdk.ClaimReply, err error) {
	id, err := c.Work(ctx, in.WorkID)
	if err != nil {
		return reply, err
	}
	err = s.Store.WriteBehind(ctx, func(tx *db.Tx) error {
		if _, err := plugin.Get(tx, c.Plugin.ID); err != nil {
			return err
		}
		work, found, err := catalog.Get(tx, id)
		inVault, failure := tx.Query(`SELECT 1 FROM vault_libraries WHERE library_id = ?`, work.LibraryID).Exists()
		switch err = cmp.Or(err, failure); {
		case err != nil || !found:
			return cmp.Or(err, sdk.Fail(sdk.ItemUnreadable, "There is no such title."))
		case inVault:
			return sdk.Fail(sdk.NotAllowedVault, "The Vault takes details only from people and from its own lookups.")
		}
		if err := s.tidy(work.Type, in.Claims); err != nil {
			return err
		}
		for i := range in.Claims {
			in.Claims[i].FromLocalAI = in.Claims[i].FromLocalAI || c.HeardModel()
		}
		reply.Outcomes, err = s.weigh(ctx, tx, c.Plugin, &work, in.Claims)
		return err
	})
	return reply, err
}

// tidy leaves the claims as they are stored, or says what is wrong with one.
func (s *Claims) tidy(t catalog.Type, claims []sdk.Claim) (err error) {
	for i := range claims {
		c := &claims[i]
		switch _, c.Values, err = s.Clean(t, metadata.Field(c.Field), c.Values); {
		case err != nil:
			return err
		case len(c.Values) == 0:
			return problem.Invalid("The claim on %s has no value.", c.Field)
		case c.Confidence <= 0 || c.Confidence > 1:
			return problem.Invalid("The confidence of the claim on %s must be above 0, and at most 1.", c.Field)
		case slices.ContainsFunc(claims[:i], func(other sdk.Claim) bool { return other.Field == c.Field }):
			return problem.Invalid("There are two claims on %s. Give a list's values in one.", c.Field)
		}
		c.Source, c.URL = provider.Shorten(field.Line(c.Source), 80), field.WebAddress(c.URL)
	}
	return nil
}

// needsReview is also true of any age rating, since that decides who sees the title, and of whatever may be a model's
// guess. A plugin can keep an answer for a later run, so that is all that comes from one which may ask.
func needsReview(p *plugin.Plugin, c sdk.Claim) bool {
	return c.Confidence < sdk.AppliedFrom || c.FromLocalAI || p.Permits(sdk.AIInfer) || metadata.Field(c.Field) == metadata.ContentRating
}

// weigh puts the claims in place of all that the plugin has said of the Work.
func (s *Claims) weigh(ctx context.Context, tx *db.Tx, p *plugin.Plugin, work *catalog.Entry, claims []sdk.Claim) (map[string]sdk.ClaimOutcome, error) {
	locks, err := metadata.EditsOf(tx, work.ID)
	declined, failure := declinedOn(tx, p.ID, work.ID)
	if err = cmp.Or(err, failure); err != nil {
		return nil, err
	}
	outcomes, source := map[string]sdk.ClaimOutcome{}, metadata.OfPlugin(p.ID)
	var applied []metadata.Claim
	var unsure []sdk.Claim
	for _, c := range claims {
		switch _, locked := locks[c.Field]; {
		case locked:
			outcomes[c.Field] = sdk.ClaimLocked
		case slices.ContainsFunc(declined, func(old sdk.Claim) bool { return old.Field == c.Field && alike(old.Values, c.Values) }):
			outcomes[c.Field] = sdk.ClaimDeclined
		case needsReview(p, c):
			outcomes[c.Field], unsure = sdk.ClaimInReview, append(unsure, c)
		default:
			outcomes[c.Field], applied = sdk.ClaimApplied, append(applied, stated(source, c)...)
		}
	}
	values, err := s.hear(ctx, tx, work, metadata.Statement{Claims: applied, Replacing: []metadata.Source{source}})
	if err != nil {
		return nil, err
	}
	unsure = slices.DeleteFunc(unsure, func(c sdk.Claim) bool {
		known := alike(values.All(metadata.Field(c.Field)), c.Values)
		if known {
			outcomes[c.Field] = sdk.ClaimKnown
		}
		return known
	})
	return outcomes, suggest(tx, p, work, unsure)
}

func same(a, b sdk.Claim) bool { return a.Field == b.Field && slices.Equal(a.Values, b.Values) }

// alike ignores the order of a list, which some services give afresh each time.
func alike(a, b []string) bool {
	return slices.Equal(slices.Sorted(slices.Values(a)), slices.Sorted(slices.Values(b)))
}

func stated(source metadata.Source, c sdk.Claim) (claims []metadata.Claim) {
	add := func(name metadata.Field, value string) {
		claims = append(claims, metadata.Claim{Field: name, Value: value, Source: source, Confidence: min(c.Confidence, surest)})
	}
	for _, value := range c.Values {
		add(metadata.Field(c.Field), value)
	}
	if metadata.Field(c.Field) == metadata.Description {
		add(metadata.DescriptionURL, c.URL)
	}
	return claims
}

// hear records a statement, and returns the Work's values. Links and lookups are gone over again only if it says what the title is.
func (s *Claims) hear(ctx context.Context, tx *db.Tx, work *catalog.Entry, said metadata.Statement) (metadata.Values, error) {
	before, err := metadata.Stored(tx, work.ID)
	if err = cmp.Or(err, s.Resolver.Hear(tx, work, said)); err != nil {
		return nil, err
	}
	after, err := metadata.Stored(tx, work.ID)
	identifying := []metadata.Field{metadata.Title, metadata.Year, metadata.Field(metadata.CreatorRole(work.Type)), metadata.PositionField(work.Type)}
	if err == nil && slices.ContainsFunc(slices.Concat(before, after), func(v metadata.Value) bool {
		return (v.Field.Bridge() || slices.Contains(identifying, v.Field)) && !slices.Equal(before.All(v.Field), after.All(v.Field))
	}) {
		err = s.Edited(ctx, tx)
	}
	return after, err
}
