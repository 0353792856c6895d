package where

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
)

// compile knows a few fields, whose values are the same in every row.
func compile(condition string) (func(struct{}) bool, error) {
	type row = struct{}
	fields := map[string]Operand[row]{
		"seven":   {Number: always[row](Whole(7))},
		"half":    {Number: always[row](Real(0.5))},
		"most":    {Number: always[row](Whole(math.MaxInt64))},
		"missing": {Number: always[row](Null)},
		"status":  {Text: always[row]([]byte("solved"))},
		"error":   {Text: always[row]([]byte(nil))},
		"cells":   {List: always[row]([]int64{3, 0, 9})},
		"nolist":  {List: always[row]([]int64(nil))},
	}
	parsed, err := Parse(condition)
	if err != nil {
		return nil, err
	}
	return Condition(parsed, func(name string) (Operand[row], error) {
		if field, ok := fields[name]; ok {
			return field, nil
		}
		return Operand[row]{}, fmt.Errorf("no field %s", name)
	})
}

var truths = []string{
	"seven == 7 and seven != 8", "seven < 7 or seven >= 7", "1 < seven <= 7", "seven == 7.0", "half * 2 == 1", "seven / 2 == 3.5",
	"seven % 4 == 3", "-seven + 1 == -6", "2 ** 3 > seven", "abs(2 - seven) == 5", "min(seven, half) == 0.5",
	"most - 1 < most", "most + most > most", "most * most > most", "(most - 1) % 10 == 6",
	`status == "solved"`, "status != 'timeout'", `status in ["timeout", "solved"]`, `status startsWith "sol"`, "len(status) == 6",
	"seven in [1, 7]", "seven not in [1, 2]", "seven in 1..7", "not (seven in 8..9)", "!(seven in [])",
	"not seven > 8", "not seven + 1 == 7", `not status == "failed" and seven == 7`, "not seven in [1]",
	"0 in cells", "cells[2] == 9", "max(cells) == 9 and min(cells) == 0 and sum(cells) == 12 and len(cells) == 3",
	"missing == null", "null != seven", "error == nil", "seven != null", "nolist == null", "cells[3] == null", "not (missing > 0)", "true",
	"not 8 < seven < 9", "not 2 < seven < 6", "not not seven == 7", "!seven in 8..9 && !half > 1", "not seven not in [7]",
	"min(not seven > 8, 5) == 1", "100 * (seven == 7) + (half > 1) == 100", "(not seven > 8) + 1 == 2",
	"cells[-1] == 9", "cells[-3] == 3", "cells[-4] == null", "cells[4 / 2] == 9", "cells[half] == null",
	"3**39 == 4052555153018976267", "3**39 != 4052555153018976256", "(-3)**39 % 10 == -7", "3**40 > most", "2 ** -1 == half",
	"0 ** -1 == null", "(-1) ** 65 == -1", "4 ** half == 2", `len("보드") == 2`, `"a//b" contains "//"`, `"" == ''`,
	"seven in [9, 1/0, 14 / 2, -1]", "seven in [1, half * 14]", "missing in [1, null]", `status not in [error, "x"]`, "seven not in 8..9",
}

var falsehoods = []string{
	"seven > 7", "not seven == 7 or false", "most - 1 == most",
	"missing == 0", "missing != 0", "missing < 1", "missing + 1 > 0", "missing == missing", "missing in [0]", "missing not in [0]",
	`error == ""`, `error != "x"`, `error not contains "x"`, "seven / 0 > 0", "seven % 0 == 0", "max(nolist) >= 0", "len(nolist) == 0",
	"not 2 < seven < 8", "status not contains error", "seven not in nolist", "seven not in missing..9", "missing not in [null]",
}

func TestConditions(t *testing.T) {
	for want, conditions := range map[bool][]string{true: truths, false: falsehoods} {
		for _, condition := range conditions {
			if test, err := compile(condition); err != nil {
				t.Errorf("%s: %v", condition, err)
			} else if test(struct{}{}) != want {
				t.Errorf("%s is not %v", condition, want)
			}
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for condition, want := range map[string]string{
		"eight > 1":           "no field eight",
		"eight in []":         "no field eight",
		"seven = 7":           "at column 7, expected ==",
		"seven >":             "at column",
		"seven":               `found a number in "seven", expected a condition`,
		"status == 1":         "text goes in quotes",
		"status + 1 > 0":      `found text in "status", expected a number`,
		"cells > 1":           "found a list",
		"seven in 7":          "expected a list",
		"seven and half > 0":  "expected a condition",
		"now() > 1":           `found a use of "now"`,
		"seven <= 64 // 2":    `found "//" at column 13, expected / to divide`,
		"seven /* x */ > 1":   `found "/*" at column 7`,
		"seven | abs() > 1":   `found "|"`,
		"::abs(seven) > 1":    `found "::"`,
		"seven > 1;":          `found ";"`,
		"missing ?? 1 > 0":    `found "??"`,
		"cells.size > 1":      `found "."`,
		"cells[0:1] > 1":      `found ":"`,
		"status matches 'a'":  `found "matches"`,
		"seven == seven == 1": "found a condition",
		"sum(seven, 1) > 1":   "found a use of",
		"seven in [1, 'a']":   "expected a number",
		"not seven >":         "at column 11",
		strings.Repeat("0 < 1 * (", 40) + "1" + strings.Repeat(") < 2", 40):   "a chain of comparisons inside another",
		strings.Repeat("(", 40) + "seven" + strings.Repeat(" in [1, 2])", 40): "found a condition",
	} {
		if _, err := compile(condition); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", condition, err, want)
		}
	}
}

func TestAValueIsWorkedOutOnceForAnyList(t *testing.T) {
	parsed, err := Parse("x in [" + strings.Repeat("1, 2, ", 2000) + "3]")
	if err != nil {
		t.Fatal(err)
	}
	calls := 0
	test, err := Condition(parsed, func(string) (Operand[int64], error) {
		return Operand[int64]{Number: func(x int64) Number { calls++; return Whole(x) }}, nil
	})
	if err != nil || !test(3) || test(4) || calls != 2 {
		t.Errorf("%d calls, %v", calls, err)
	}
}

// FuzzCompile checks that whatever compiles can be run, that "not" reverses it, and that it hides nothing that follows it.
func FuzzCompile(f *testing.F) {
	for _, condition := range append(truths, falsehoods...) {
		f.Add(condition)
	}
	f.Fuzz(func(t *testing.T, condition string) {
		test, err := compile(condition)
		if err != nil {
			return
		}
		holds := test(struct{}{})
		variants := map[string]bool{"not (%s)": !holds, "%s or true": true, "(%s) and false": false}
		if !regexp.MustCompile(`and|or|&&|\|\|`).MatchString(condition) {
			variants["not %s"] = !holds
		}
		for form, want := range variants {
			variant := fmt.Sprintf(form, condition)
			if test, err := compile(variant); len(variant) < 1000 && (err != nil || test(struct{}{}) != want) {
				t.Errorf("%q is not %v: %v", variant, want, err)
			}
		}
	})
}
