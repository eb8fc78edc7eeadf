package option

import (
	"slices"
	"strings"

	"github.com/webai-cli/webai/contract"
	"github.com/webai-cli/webai/ledger"
)

// SplitVendors returns the sites of a list with commas, and nil if the text names one site or none.
func SplitVendors(list string) []string {
	if !strings.Contains(list, ",") {
		return nil
	}
	return strings.Split(list, ",")
}

// PerVendor returns the request and the options as each of several sites gets them.
func PerVendor(vendors []string, request contract.Request, options contract.Options) ([]Values, error) {
	var all []Values
	for _, vendor := range vendors {
		vendor = strings.ToLower(strings.TrimSpace(vendor))
		repeated := slices.ContainsFunc(all, func(v Values) bool { return v.Request.Vendor == vendor })
		if repeated || vendor == "" {
			return nil, ledger.Fail(ledger.Invalid, "the vendors %q have one twice, or an empty one", strings.Join(vendors, ","))
		}
		var one Values
		one.Request, one.Options = contract.ForVendor(vendor, request, options)
		all = append(all, one)
	}
	return all, nil
}
