package stats

import (
	"cmp"

	"github.com/boardmill/boardmill/data"
)

// counter counts the rows of one group that one reader has seen.
type counter struct {
	group   Group // with no histograms until finish
	answers Tally
	numbers *numbers // instead of answers, for any other field

	// Where the first row stands in its run: among the settings, and then among the ids.
	settingIndex, firstID int64
}

type numbers struct{ values, cutOff packer }

// newCounter starts the counter of a group at its first row.
func newCounter(part *data.Piece, row *data.Row, by []data.Field, of *data.Field) *counter {
	c := &counter{firstID: row.ID, settingIndex: row.ID % int64(max(1, len(part.Run.Manifest.Settings)))}
	c.group = Group{Key: make([]any, len(by)), Run: part.RunIndex, Setting: row.Setting, ofDouble: of.Type() == "double"}
	for i, field := range by {
		c.group.Key[i] = field.Value(row)
	}
	if of.IsAnswer() {
		_, _, c.group.bounded = row.Bounds()
	} else {
		c.numbers = new(numbers)
	}
	return c
}

// addAnswer counts a row's answer, or what is known of it.
func (c *counter) addAnswer(row *data.Row) {
	if row.Status == data.Solved {
		c.answers.Add(row.Answer())
		return
	}
	lower, upper, _ := row.Bounds()
	c.group.lowerSum += lower
	c.group.upperSum += upper
	if row.Estimate.Groups > 0 {
		c.group.estimates = c.group.estimates.plus(momentsOf(row.Estimate.Groups))
	}
}

// addNumber counts a row by a field that is a number or a list.
func (c *counter) addNumber(row *data.Row, field *data.Field) {
	if value, isInteger := field.Int(row); isInteger {
		c.addValue(row, value)
		if row.Status != data.Solved && field.IsEffort() {
			c.numbers.cutOff.add(value)
		}
	} else if value, isDouble := field.Real(row); isDouble {
		c.addValue(row, keyOf(value))
	} else if field.Type() == "list" {
		list, _ := field.Value(row).([]int64)
		for _, value := range list {
			c.addValue(row, value)
		}
	}
}

func (c *counter) addValue(row *data.Row, value int64) {
	c.numbers.values.add(value)
	c.group.hasUnsolved = c.group.hasUnsolved || row.Status != data.Solved
}

// addText counts a row by a field that is text, and returns the number of values that this adds to the group's.
func (c *counter) addText(row *data.Row, field *data.Field) (added int) {
	before := len(c.group.Texts)
	if text, present := field.Value(row).(string); present {
		addTo(&c.group.Texts, text, 1)
	}
	return len(c.group.Texts) - before
}

func (c *counter) addStatus(row *data.Row) {
	c.group.Boards++
	switch row.Status {
	case data.Timeout:
		c.group.Timeout++
	case data.Failed:
		c.group.Failed++
	}
}

func (c *counter) compareOrigin(other *counter) int {
	return cmp.Or(
		cmp.Compare(c.group.Run, other.group.Run),
		cmp.Compare(c.settingIndex, other.settingIndex),
		cmp.Compare(c.firstID, other.firstID))
}

// absorb uses up another reader's counter of the same group.
func (c *counter) absorb(other *counter) {
	if other.isBefore(c) {
		*c, *other = *other, *c
	}
	c.group.absorb(&other.group)
	c.answers.Merge(&other.answers)
	if c.numbers != nil {
		c.numbers.values.absorb(&other.numbers.values)
		c.numbers.cutOff.absorb(&other.numbers.cutOff)
	}
	*other = counter{}
}

// isBefore goes by the order of reading, so that a group's first row does not depend on which reader saw it.
func (c *counter) isBefore(other *counter) bool {
	return cmp.Or(cmp.Compare(c.group.Run, other.group.Run), cmp.Compare(c.firstID, other.firstID)) < 0
}

// finish uses up the counter, which is one of that many. The group is still to be described.
func (c *counter) finish(groups int) Group {
	group := c.group
	group.Histogram = c.answers.Histogram()
	if c.numbers != nil {
		group.values, group.cutOff = c.numbers.values.finish(), c.numbers.cutOff.finish()
		group.room = int64(max(leastBins, mostBins/groups))
	}
	*c = counter{}
	return group
}
