# Breaking changes since the last release. Empty this when the next one is made.
format: 1
acknowledged:
- kind: Alert.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''alerts.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: Alert.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "alerts.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: Alert.cloud.kindsmith.dev
  version: v1alpha1
  field: spec.rules[].name
  change: 'pattern: none -> "^[A-Za-z0-9_-]+$"'
  reason: Grafana refuses any other character in a rule's uid.
- kind: PostgreSQL.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''postgresqls.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: PostgreSQL.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "postgresqls.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: Redis.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''redises.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: Redis.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "redises.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: ProjectGrant.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''projectgrants.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: ProjectGrant.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "projectgrants.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: BucketGrant.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''bucketgrants.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: BucketGrant.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "bucketgrants.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: TopicGrant.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''topicgrants.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: TopicGrant.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "topicgrants.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: DatasetGrant.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''datasetgrants.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: DatasetGrant.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "datasetgrants.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: DatabaseGrant.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''databasegrants.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: DatabaseGrant.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "databasegrants.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: Identity.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''identities.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: Identity.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "identities.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: Identity.cloud.kindsmith.dev
  version: v1alpha1
  field: spec.serviceAccountName
  change: 'pattern: none -> "^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$"'
  reason: The server refuses any other name for a ServiceAccount.
- kind: Bucket.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''buckets.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: '*.cloud.kindsmith.dev'
  version: v1alpha1
  field: spec
  change: 'rule added: self.management != ''ObserveOnly'' || self.onDelete != ''Delete'''
  places: 5
  reason: What is only observed is never deleted.
- kind: Bucket.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "buckets.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: Topic.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''topics.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: Topic.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "topics.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: Subscription.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''subscriptions.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: Subscription.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "subscriptions.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: Dataset.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''datasets.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: Dataset.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "datasets.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
- kind: SecretBundle.cloud.kindsmith.dev
  version: v1alpha1
  field: spec
  change: 'rule added: !has(self.crossplane) || !has(self.crossplane.compositionRef) || self.crossplane.compositionRef.name == ''secretbundles.cloud.kindsmith.dev'''
  reason: Crossplane would replace any other name with the enforced one.
- kind: SecretBundle.cloud.kindsmith.dev
  change: 'enforcedCompositionRef: none -> "secretbundles.cloud.kindsmith.dev"'
  reason: The kind now has its Composition, and no other sets its status and Secret.
