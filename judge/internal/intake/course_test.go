package intake

import (
	"fmt"
	"testing"
)

func TestReceipts(t *testing.T) {
	const folder, onTime, late = "Ann_7_assignsubmission_file", "bo_8_20_nim.py", "bo_LATE_8_21_util.py"
	fixture{"m/" + folder + "/nim.py=1", "c/" + onTime + "=import util", "c/" + late + "=1", "fix/Ann/B.py=1"}.write(t)
	batch, err := finder(t, "").Find(t.Context(), []string{"m", "c", "fix"})
	if err != nil {
		t.Fatal(err)
	}
	describe := func(r *Receipt) string {
		if r == nil {
			return "none"
		}
		return fmt.Sprint(r.Site, " ", r.Entry, " ", r.Late)
	}
	for i, want := range []string{"none", "Moodle " + folder + " false", "Canvas " + late + " true"} {
		if got := describe(batch.Submissions[i].Receipt); got != want {
			t.Errorf("%s has the receipt %s, want %s", batch.Submissions[i].Name, got, want)
		}
	}
	if len(batch.Receipts["Ann"]) != 1 || len(batch.Receipts["bo"]) != 2 {
		t.Errorf("the receipts are %v", batch.Receipts)
	}
}
