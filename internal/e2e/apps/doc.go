// Package apps tests the webai command on real chat apps that others wrote, each
// in front of a mock model. Its tests need the build tag "apps": run task test:apps.
package apps
