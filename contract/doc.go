// Package contract holds what crosses webai's front door: requests, options,
// results and settings. Package webai has an alias for each of them, so a
// program needs to import only that.
package contract
