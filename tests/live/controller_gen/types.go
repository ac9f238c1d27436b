// Package v1 is the Go twin of the kind in controller_gen.rs.
//
// +groupName=example.com
package v1

import (
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Fleet embeds Kubernetes' own types.
//
// +kubebuilder:object:root=true
type Fleet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec FleetSpec `json:"spec"`
}

// FleetSpec has the types that operators embed most.
type FleetSpec struct {
	Template corev1.PodTemplateSpec            `json:"template"`
	Claim    *corev1.PersistentVolumeClaimSpec `json:"claim,omitempty"`
	Affinity *corev1.Affinity                  `json:"affinity,omitempty"`
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	StatefulSet *appsv1.StatefulSetSpec                    `json:"statefulSet,omitempty"`
	CronJob     *batchv1.CronJobSpec                       `json:"cronJob,omitempty"`
	Service     *corev1.Service                            `json:"service,omitempty"`
	Secret      *corev1.Secret                             `json:"secret,omitempty"`
	Ingress     *networkingv1.IngressSpec                  `json:"ingress,omitempty"`
	Network     *networkingv1.NetworkPolicySpec            `json:"network,omitempty"`
	Autoscaler  *autoscalingv2.HorizontalPodAutoscalerSpec `json:"autoscaler,omitempty"`
	Budget      *policyv1.PodDisruptionBudgetSpec          `json:"budget,omitempty"`
	Rules       []rbacv1.PolicyRule                        `json:"rules,omitempty"`
}
