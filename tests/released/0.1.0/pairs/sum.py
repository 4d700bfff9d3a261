# -*- coding: utf-8 -*-
print(sum(map(int, input().split())))
