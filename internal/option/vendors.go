package option

import (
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
	if len(vendors) > 1 && request.Session != "" {
		return nil, ledger.Fail(ledger.Invalid, "a follow-up goes to one conversation, and so to one site").Hint("Give one --vendor, or none.")
	}
	var all []Values
	seen := map[string]bool{}
	for _, vendor := range vendors {
		name := VendorName(vendor)
		if seen[strings.ToLower(name)] || name == "" || name[0] == ':' {
			return nil, ledger.Fail(ledger.Invalid, "the vendors %q have one twice, or an empty one", strings.Join(vendors, ",")).
				Hint("To ask a site twice, give each its model, as in chatgpt:fast,chatgpt:pro.")
		}
		seen[strings.ToLower(name)] = true
		var one Values
		one.Request, one.Options = contract.ForVendor(name, request, options)
		all = append(all, one)
	}
	return all, nil
}

// VendorName spells an entry of a list of sites in one way: "site", or "site:model".
func VendorName(entry string) string {
	named := contract.Request{Vendor: entry}.WithSiteModel()
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(named.Vendor))+":"+named.Model, ":")
}
