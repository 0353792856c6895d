package stats

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"github.com/boardmill/boardmill/data"
	"github.com/boardmill/boardmill/solver"
)

// maxDistinct limits the groups, and the texts in them. Without it, a large run's ids or boards would take all memory.
const maxDistinct = 1_000_000

// checkedQuery is a Query with its fields found.
type checkedQuery struct {
	by     []data.Field
	names  []string // of by
	of     data.Field
	where  *data.Filter
	detail data.Detail
}

func (query Query) check(study *data.Study) (q *checkedQuery, err error) {
	q = new(checkedQuery)
	if q.of, err = study.Expression("--of", cmp.Or(query.Of, "answer")); err != nil {
		return nil, err
	}
	q.detail = q.of.Detail()
	if len(query.By) == 0 {
		query.By = []string{"setting"}
	}
	for _, text := range query.By {
		field, err := study.Expression("--by", text)
		if err != nil {
			return nil, err
		}
		if slices.Contains(q.names, field.Name) {
			return nil, &solver.InputError{Place: "--by", Cause: fmt.Sprintf("found %q twice, expected each field once", text)}
		}
		q.by = append(q.by, field)
		q.names = append(q.names, field.Name)
		q.detail = min(q.detail, field.Detail())
	}
	q.where, err = study.Filter(query.Where)
	return q, err
}

func checkSize(groups, texts int) error {
	const advice = "; DuckDB or pandas can list single rows"
	switch {
	case groups > maxDistinct:
		return &solver.InputError{Place: "--by", Cause: "found over a million groups, expected fields that boards share" + advice}
	case texts > maxDistinct:
		return &solver.InputError{Place: "--of", Cause: "found over a million texts, expected text that boards share" + advice}
	}
	return nil
}

// merge uses up the readers' counters, and returns the finished groups in order.
func (q *checkedQuery) merge(all []*counter) ([]Group, error) {
	slices.SortFunc(all, func(a, b *counter) int { return slices.CompareFunc(a.group.Key, b.group.Key, compareValues) })
	var counters []*counter
	for _, c := range all {
		if last := len(counters) - 1; last >= 0 && slices.CompareFunc(counters[last].group.Key, c.group.Key, compareValues) == 0 {
			counters[last].absorb(c)
		} else {
			counters = append(counters, c)
		}
	}
	texts := 0
	for _, c := range counters {
		texts += len(c.group.Texts)
	}
	if err := checkSize(len(counters), texts); err != nil {
		return nil, err
	}
	slices.SortFunc(counters, (*counter).compareOrigin)
	ranks := q.rank(counters)
	slices.SortFunc(counters, func(a, b *counter) int { return compareKeys(a.group.Key, b.group.Key, ranks) })
	groups := make([]Group, len(counters))
	places := leastPlaces[q.of.Name]
	for i, c := range counters {
		groups[i] = c.finish(len(counters))
		if groups[i].ofDouble {
			places = max(places, placesOf(groups[i].values))
		}
	}
	for i := range groups {
		groups[i].Places = places
		groups[i].describe()
	}
	return groups, nil
}

// leastPlaces holds the fields that programs expect in millionths.
var leastPlaces = map[string]int{"s_rate": 6, "cameras_percent": 6, "walls_percent": 6}

// rank orders the values of those fields whose text would sort badly, as 10 does before 9.
// It takes the counters in order of origin, and leaves nil for any other field.
func (q *checkedQuery) rank(counters []*counter) []map[any]int {
	ranks := make([]map[any]int, len(q.by))
	for i, field := range q.by {
		if !slices.Contains([]string{"setting", "layout", "run", "source", "size"}, field.Name) {
			continue
		}
		ranks[i] = map[any]int{}
		for place, counter := range slices.Backward(counters) {
			if s := counter.group.Setting; field.Name == "size" {
				place = s.Height*(solver.MaxSide+1) + s.Width
			}
			ranks[i][counter.group.Key[i]] = place
		}
	}
	return ranks
}

func compareKeys(a, b []any, ranks []map[any]int) int {
	for i, x := range a {
		order := compareValues(x, b[i])
		if order != 0 && ranks[i] != nil && x != nil && b[i] != nil {
			order = cmp.Compare(ranks[i][x], ranks[i][b[i]])
		}
		if order != 0 {
			return order
		}
	}
	return 0
}

// compareValues orders two values of one field, with null last.
func compareValues(x, y any) int {
	switch {
	case x == nil && y == nil:
		return 0
	case x == nil:
		return 1
	case y == nil:
		return -1
	}
	switch x := x.(type) {
	case float64:
		return cmp.Compare(x, y.(float64))
	case string:
		return cmp.Compare(x, y.(string))
	case []int64:
		return slices.Compare(x, y.([]int64))
	case int64:
		if y, small := y.(int64); small {
			return cmp.Compare(x, y)
		}
		return -1 // an answer past int64 is the greater
	}
	if y, huge := y.(*big.Int); huge {
		return x.(*big.Int).Cmp(y)
	}
	return 1
}
