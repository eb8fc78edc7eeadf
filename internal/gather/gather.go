// Package gather makes calls side by side.
package gather

import (
	"sync"

	"github.com/webai-cli/webai/contract"
)

// Results makes so many calls at once, and returns their results in order.
// each, unless it is nil, is told every result as it comes, one at a time.
func Results(count int, each func(at int, result contract.Result), call func(at int) contract.Result) []contract.Result {
	results := make([]contract.Result, count)
	var telling sync.Mutex
	var all sync.WaitGroup
	for at := range results {
		all.Go(func() {
			results[at] = call(at)
			if each != nil {
				telling.Lock()
				defer telling.Unlock()
				each(at, results[at])
			}
		})
	}
	all.Wait()
	return results
}
